from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from world.admin.base import InGameAdmin
from world.admin.forms import ActionForm
from world.admin.unused import unused_fields
from world.briefings import actions
from world.briefings.models import Briefing
from world.briefings.queries import yet_to_confirm
from world.briefings.rules import to_html
from world.games.actions.games import update_game
from world.models import Game

EDITED = ("title", "text", "team_ids")
REQUIRED = "briefing_required"


class BriefingForm(ActionForm):
    """The game's one setting about briefings is here, where a game without them never sees it."""

    briefing_required = forms.BooleanField(
        label=capfirst(Game._meta.get_field(REQUIRED).verbose_name),  # type: ignore[union-attr]
        required=False,
        help_text=_("This holds for all briefings of the game. A call for help always works."),
    )

    def __init__(self, *args: Any, initial: Any = None, **kwargs: Any) -> None:
        required = self.game and self.game.briefing_required
        super().__init__(*args, initial={REQUIRED: required, **(initial or {})}, **kwargs)


@admin.register(Briefing)
class BriefingAdmin(InGameAdmin[Briefing]):
    form = BriefingForm
    list_display = ("title", "count_unconfirmed")
    readonly_fields = ("unconfirmed", "preview")

    class Media:
        css = {"all": ("briefings/briefing.css",)}

    def get_fields(self, request: Any, obj: Briefing | None = None) -> Any:
        fields = (*EDITED, REQUIRED, *(self.readonly_fields if obj else ()))
        return [name for name in fields if name not in unused_fields(request.game)]

    @admin.display(description=_("not confirmed by"))
    def count_unconfirmed(self, briefing: Briefing) -> int:
        return len(yet_to_confirm(briefing))

    @admin.display(description=_("not confirmed by"))
    def unconfirmed(self, briefing: Briefing) -> str:
        return ", ".join(player.name for player in yet_to_confirm(briefing)) or "-"

    @admin.display(description=_("as saved"))
    def preview(self, briefing: Briefing) -> str:
        # Django would turn the line ends between its tags into breaks.
        html = to_html(briefing.text).replace("\n", "&#10;")
        return format_html('<div class="briefing">{}</div>', mark_safe(html))

    def write(self, request: HttpRequest, form: Any, change: bool) -> Briefing:
        if REQUIRED in form.changed_data:
            update_game(game=form.game, briefing_required=form.cleaned_data[REQUIRED])
        if change:
            return actions.update_briefing(briefing=form.instance, **form.values(*EDITED))
        return actions.create_briefing(game=form.game, **form.values(*EDITED))

    def remove(self, request: HttpRequest, row: Briefing) -> None:
        actions.delete_briefing(briefing=row)
