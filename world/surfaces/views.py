import csv
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from world.access.roles import OWNER, Role, right_of
from world.api.auth import not_for, role_of
from world.files.spreadsheets import guard
from world.sessions.crew_sessions import CrewUser
from world.sessions.current_game import current_game


def game_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A page for those who run the current game, which the view is given. `needs` says for which roles."""

    @wraps(view)
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if role_of(request.user) is None:
            raise PermissionDenied
        return view(request, current_game(request), **kwargs)

    return checked


def within_rights(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """The admin site puts this round every one of its pages."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if isinstance(request.user, CrewUser) and not request.user.role.may(right_of(view)):
            return not_allowed(request, request.user.role)
        return view(request, *args, **kwargs)

    return checked


def not_allowed(request: HttpRequest, role: Role) -> TemplateResponse:
    response = show(request, "crew/not_allowed.html", _("Not allowed"), problem=not_for(role))
    response.status_code = 403
    return response


class Rights:
    """What a page may offer: `{% if may.run %}`. Accounts are left to Django's permissions."""

    def __init__(self, request: HttpRequest) -> None:
        self.role = request.user.role if isinstance(request.user, CrewUser) else OWNER

    def __getitem__(self, right: str) -> bool:
        return self.role.may(right)


def show(request: HttpRequest, template: str, title: object, **context: Any) -> TemplateResponse:
    """Inside the admin's frame. The template extends `console/page.html`."""
    return TemplateResponse(
        request, template, {**admin.site.each_context(request), "title": title, **context}
    )


def spreadsheet(name: str, headings: Iterable[Any], rows: Iterable[Iterable[Any]]) -> HttpResponse:
    """A CSV file to download."""
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    # Without the byte order mark, Excel does not read it as UTF-8.
    response.write("\ufeff")
    writer = csv.writer(response)
    writer.writerow(headings)
    writer.writerows([guard(cell) for cell in row] for row in rows)
    return response
