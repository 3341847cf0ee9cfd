"""The import page's choices."""

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from game.files.places import readers
from game.files.places.planning_choices import PRESETS, Choices, Role
from game.files.places.planning_spawns import KINDS
from world.models import Game

SKIP = "-"
COLUMN_ROLES = list(dict.fromkeys([SKIP, *readers.COLUMN_ROLES]))
MAX_SUGGESTIONS = 200


def _presets() -> list[tuple[str, str]]:
    label = _("%(delay_minutes)s min, within %(radius_meters)s m")
    return [("", str(_("No respawn"))), *((name, label % preset) for name, preset in PRESETS.items())]


class ChoicesForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Import as"), choices=[("", _("What the file says")), *Role.choices], required=False
    )
    type_name = forms.CharField(
        label=_("Type or NPC"),
        help_text=_("For rows that give none. A new one is created."),
        required=False,
        widget=forms.TextInput({"list": "type_names"}),
    )
    preset = forms.ChoiceField(
        label=_("Respawn preset"),
        help_text=_("For artifacts that give none."),
        choices=_presets,
        required=False,
    )
    crs = forms.CharField(
        label=_("Projected system"), help_text=_("For metres, such as EPSG:25832."), required=False
    )
    columns = forms.MultipleChoiceField(
        choices=[(role, role) for role in COLUMN_ROLES], required=False, widget=forms.MultipleHiddenInput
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
    types = (kind.type_model.objects.filter(game=game)[:MAX_SUGGESTIONS] for kind in KINDS.values())
    return sorted({one.name for some in types for one in some})
