from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse

from world.access.current_game import current_game
from world.api.auth import runs_games


def game_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A page for the masters of the current game, which the view is given."""

    @wraps(view)
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not runs_games(request.user):
            raise PermissionDenied
        return view(request, current_game(request), **kwargs)

    return checked


def show(request: HttpRequest, template: str, title: object, **context: Any) -> TemplateResponse:
    """Inside the admin's frame. The template extends `console/page.html`."""
    return TemplateResponse(
        request, template, {**admin.site.each_context(request), "title": title, **context}
    )
