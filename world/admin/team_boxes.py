from typing import Any

from django import forms

from world.models import Game, Team


class TeamBoxes(forms.MultipleChoiceField):
    """Stands for a `TeamIds` column."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, game: Game | None, **kwargs: Any) -> None:
        choices = [(str(team.pk), team.name) for team in Team.objects.filter(game=game)]
        super().__init__(choices=choices, required=False, **kwargs)

    def clean(self, value: Any) -> list[str]:
        return sorted(set(super().clean(value)))
