from typing import Any

from django.contrib import messages
from django.http import HttpRequest

from world.admin.base import InGameAdmin, Row
from world.engine.flaws import flaws_of


class FlawsAdmin(InGameAdmin[Row]):
    """Names the flaws that a row is part of, at the top of its page and after each save."""

    def render_change_form(self, request: Any, context: Any, *args: Any, **kwargs: Any) -> Any:
        if row := kwargs.get("obj"):
            context["flaws"] = flaws_of(row.game, row)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        for flaw in flaws_of(form.game, form.instance):
            self.message_user(request, flaw, messages.WARNING)
