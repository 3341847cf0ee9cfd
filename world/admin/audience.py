"""The admin's side of rows that can belong to teams and to a phase. A game with neither sees none of it."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from world.admin.base import InGameAdmin, Row
from world.admin.editing_together import UNCHANGED, TogetherForm
from world.admin.team_boxes import TeamBoxes
from world.admin.unused import unused_fields
from world.models import Game, Phase, Team

AUDIENCE = ("team_ids", "phase")
NONE = "-"


class TeamFilter(admin.SimpleListFilter):
    title = _("team")
    parameter_name = "team"

    def lookups(self, request: Any, model_admin: Any) -> Any:
        return [(NONE, _("For everyone")), *Team.objects.filter(game=request.game).values_list("pk", "name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == NONE:
            return queryset.filter(team_ids=[])
        return queryset.filter(team_ids__icontains=self.value()) if self.value() else queryset


class AudienceAdmin(InGameAdmin[Row]):
    """Adds the columns and filters. For the form, pass `AUDIENCE` through `without_unused`."""

    def get_list_display(self, request: Any) -> Any:
        names = {str(team.pk): team.name for team in Team.objects.filter(game=request.game)}

        @admin.display(description=_("teams"))
        def teams(row: Any) -> str:
            return ", ".join(name for pk, name in names.items() if pk in row.team_ids) or "-"

        return [*super().get_list_display(request), *_used(request.game, team_ids=teams, phase="phase")]

    def get_list_filter(self, request: Any) -> Any:
        by_phase = ("phase", admin.RelatedOnlyFieldListFilter)
        return [*super().get_list_filter(request), *_used(request.game, team_ids=TeamFilter, phase=by_phase)]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Row]:
        return super().get_queryset(request).prefetch_related("phase")


def _used(game: Game | None, **by_field: Any) -> list[Any]:
    unused = unused_fields(game)
    return [one for name, one in by_field.items() if name not in unused]


class AudienceTogetherForm(TogetherForm):
    """Call `add_audience` after the form's own fields."""

    def add_audience(self) -> None:
        self._phases = {str(phase.pk): phase for phase in Phase.objects.filter(game=self.game)}
        boxes: Any = TeamBoxes(self.game, label=_("Teams"), help_text=_("With none ticked, nothing changes."))
        if boxes.choices:
            boxes.choices = [(NONE, _("For everyone")), *boxes.choices]
            self.fields["team_ids"] = boxes
        if self._phases:
            choices: Any = [("", UNCHANGED), *self._phases.items(), (NONE, _("No phase"))]
            self.fields["phase"] = forms.ChoiceField(label=_("Phase"), choices=choices, required=False)

    def clean_team_ids(self) -> list[str]:
        ticked = self.cleaned_data["team_ids"]
        if NONE in ticked and len(ticked) > 1:
            raise forms.ValidationError(_("Choose either everyone or some teams."))
        return ticked

    def changes(self) -> dict[str, Any]:
        values = super().changes()
        if ticked := values.pop("team_ids", None):
            values["team_ids"] = [] if NONE in ticked else ticked
        if "phase" in values:
            values["phase"] = self._phases.get(values["phase"])
        return values
