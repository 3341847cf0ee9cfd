"""Choosing one team on the list of players."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from world.models import Game, Team

NO_TEAM = _("No team")
NONE = "none"


class TeamChoice(forms.Form):
    team: Any = forms.ModelChoiceField(None, label=_("Team"), required=False, empty_label=NO_TEAM)

    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(data, initial={"team": game.teams.first()})
        field: Any = self.fields["team"]
        field.queryset = game.teams.all()


class TeamFilter(admin.SimpleListFilter):
    """Django's own would offer every game's teams. With none to offer, it is not shown."""

    title = _("team")
    parameter_name = "team"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, Any]]:
        teams = [(str(team.pk), team.name) for team in Team.objects.filter(game=request.game)]
        return [*teams, (NONE, NO_TEAM)] if teams else []

    def queryset(self, request: Any, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (chosen := self.value()) is None:
            return queryset
        if chosen not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(team=None if chosen == NONE else chosen)
