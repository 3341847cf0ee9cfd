from typing import Any

from django.http import HttpRequest
from django.template.response import TemplateResponse

from world.surfaces import views
from world.surfaces.views import game_page

__all__ = ["game_page", "show"]


def show(request: HttpRequest, template: str, title: object, **context: Any) -> TemplateResponse:
    return views.show(request, f"console/{template}", title, **context)
