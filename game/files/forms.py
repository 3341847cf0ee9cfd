"""The import page's choices."""

from django import forms
from django.core.exceptions import ValidationError
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from game.files.catalogue import catalogue
from game.files.places.planning_choices import Choices, role_choices
from game.files.places.planning_spawns import type_names_in
from game.files.places.vocabulary import SKIP, column_roles
from world.models import Game

MAX_SUGGESTIONS = 200


def column_choices() -> list[str]:
    return list(dict.fromkeys([SKIP, *column_roles()]))


def _presets() -> list[tuple[str, StrOrPromise]]:
    return [("", _("No respawn")), *((name, one.label) for name, one in catalogue().presets.items())]


def _preset_help() -> str:
    return " ".join(str(role.preset_help) for role in catalogue().roles.values() if role.preset_help)


class ChoicesForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Import as"), choices=lambda: [("", _("What the file says")), *role_choices()], required=False
    )
    type_name = forms.CharField(
        label=_("Type or NPC"),
        help_text=_("For rows that give none. A new one is created."),
        required=False,
        widget=forms.TextInput({"list": "type_names"}),
    )
    preset = forms.ChoiceField(
        label=_("Respawn preset"),
        help_text=lazy(_preset_help, str)(),
        choices=_presets,
        required=False,
    )
    crs = forms.CharField(
        label=_("Projected system"), help_text=_("For metres, such as EPSG:25832."), required=False
    )
    columns = forms.MultipleChoiceField(
        choices=lambda: [(role, role) for role in column_choices()],
        required=False,
        widget=forms.MultipleHiddenInput,
    )
    # What the reader made of the headers. Left as it was, it is not the GM's word on the axes.
    detected = forms.CharField(required=False, widget=forms.HiddenInput)

    def choices(self) -> Choices:
        if not self.is_valid():
            raise ValidationError([str(message) for messages in self.errors.values() for message in messages])
        given = self.cleaned_data
        chosen = ",".join(given["columns"]) != given["detected"] and set(given["columns"]) != {SKIP}
        columns = tuple(given["columns"]) if chosen else ()
        return Choices(given["role"], given["type_name"], given["preset"], columns, given["crs"])


def type_names(game: Game) -> list[str]:
    roles = catalogue().roles.values()
    return sorted({name for role in roles for name in type_names_in(game, role)[:MAX_SUGGESTIONS]})
