"""The import page's choices."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from game.files.catalogue import catalogue
from game.files.places.planning_choices import LEAVE_OUT, Choices, LayerChoice, role_choices
from game.files.places.planning_spawns import type_names_in
from game.files.places.vocabulary import SKIP, column_roles
from world.files.text import ENCODINGS
from world.models import Game

MAX_SUGGESTIONS = 200


def _presets() -> list[tuple[str, StrOrPromise]]:
    return [("", _("No respawn")), *((name, one.label) for name, one in catalogue().presets.items())]


def _preset_help() -> str:
    return " ".join(str(role.preset_help) for role in catalogue().roles.values() if role.preset_help)


class _TextsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return [forms.CharField(required=False).clean(one) for one in value or ()]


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
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        help_text=_("Choose another if the names look wrong."),
        choices=ENCODINGS,
        required=False,
    )
    start = forms.CharField(
        label=_("New event start"),
        help_text=_(
            "Every date moves with it. Empty means this game's start or, if it has none, the file's."
        ),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
    )
    skip_bad_rows = forms.BooleanField(label=_("Skip rows with errors"), required=False)
    layer = _TextsField(required=False)
    layer_role = forms.MultipleChoiceField(
        choices=lambda: [("", ""), (LEAVE_OUT, ""), *role_choices()],
        required=False,
        widget=forms.MultipleHiddenInput,
    )
    layer_type = _TextsField(required=False)
    columns = forms.MultipleChoiceField(
        choices=lambda: [(role, role) for role in column_roles()],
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
        layers = zip(given["layer"], given["layer_role"], given["layer_type"], strict=False)
        return Choices(
            **{name: given[name] for name in ("role", "type_name", "preset", "crs", "encoding", "start")},
            columns=columns,
            skip_bad_rows=given["skip_bad_rows"],
            layers={key: LayerChoice(role, type_name) for key, role, type_name in layers},
        )


def type_names(game: Game) -> list[str]:
    roles = catalogue().roles.values()
    return sorted({name for role in roles for name in type_names_in(game, role)[:MAX_SUGGESTIONS]})
