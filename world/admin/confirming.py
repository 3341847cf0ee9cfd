"""A page between a list action that has no undo and its effect."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import Form
from django.http import HttpRequest
from django.template.response import TemplateResponse

from world.sessions.current_game import current_game
from world.sessions.game_links import PARAMETER

MOST_NAMED = 30


def ask_first(
    page: admin.ModelAdmin[Any], request: HttpRequest, chosen: QuerySet[Any], consequence: Any
) -> TemplateResponse | None:
    """The question for the action to return, or None once it has been answered."""
    return None if "sure" in request.POST else question_page(page, request, chosen, consequence)


def question_page(
    page: admin.ModelAdmin[Any],
    request: HttpRequest,
    chosen: QuerySet[Any],
    consequence: Any,
    form: Form | None = None,
) -> TemplateResponse:
    """Its answer repeats the action, with `sure` and the form's fields."""
    rows, action = list(chosen), request.POST["action"]
    fields = [("action", action), (PARAMETER, current_game(request).slug)]
    fields += [("_selected_action", str(row.pk)) for row in rows]
    fields += [("_back_to_row", "")] * ("_back_to_row" in request.POST)
    context = {
        **page.admin_site.each_context(request),
        "opts": page.opts,
        "title": page.get_actions(request)[action][2],
        "names": rows[:MOST_NAMED],
        "unnamed": len(rows[MOST_NAMED:]),
        "consequence": consequence,
        "fields": fields,
        "form": form,
    }
    return TemplateResponse(request, "admin/confirm_action.html", context)
