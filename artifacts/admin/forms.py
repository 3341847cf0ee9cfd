import json
from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts import rules
from artifacts.models import Artifact, Timing
from world.admin.audience import AUDIENCE
from world.admin.forms import LocalTimeField
from world.admin.media import module
from world.admin.places import PlaceForm
from world.admin.weights import WeightsField
from world.geo.geometry import Place
from world.models import Area

DEFAULT_HOURS = 24
CUSTOM = "custom"
TIMINGS = (Timing.EVENT, Timing.DURATION, Timing.EXACT)
MORE_RULES = ("max_respawns", "schedule", "pool", "zones", *AUDIENCE)
PRESET_NAMES = {"fast": _("Fast"), "normal": _("Normal"), "slow": _("Slow")}
PRESET_LABEL = _("%(name)s (%(delay_minutes)d min, %(radius_meters)d m)")
# The form's field for each number in a preset.
NUMBERS = {"delay_minutes": "respawn_delay_minutes", "radius_meters": "respawn_radius_meters"}


def preset_choices() -> list[tuple[str, Any]]:
    presets = rules.DEFAULTS["presets"].items()
    named = [
        (key, PRESET_LABEL % {"name": PRESET_NAMES.get(key, key), **numbers}) for key, numbers in presets
    ]
    return [*named, (CUSTOM, _("Custom"))]


def _number_field(name: str, limits: tuple[int, int], help_text: Any) -> forms.IntegerField:
    model_field: Any = Artifact._meta.get_field(name)
    return forms.IntegerField(
        label=model_field.verbose_name,
        required=False,
        min_value=limits[0],
        max_value=limits[1],
        help_text=help_text,
    )


class SpawnForm(PlaceForm):
    radius_field = "respawn_radius_meters"
    together = (*PlaceForm.together, ("timing", "duration_hours", "starts_at", "expires_at"))

    timing = forms.ChoiceField(
        label=_("On the field"),
        choices=[(one.value, one.label) for one in TIMINGS],
        widget=forms.RadioSelect,
        required=False,
    )
    duration_hours = forms.FloatField(
        label=_("Duration, hours"),
        required=False,
        localize=True,
        min_value=0.01,
        max_value=24 * 366,
        initial=DEFAULT_HOURS,
        help_text=_("Counts from the event's start while that is still to come, otherwise from now."),
    )
    starts_at = LocalTimeField(label=_("Start"), required=False, help_text=_("Leave empty for now."))
    expires_at = LocalTimeField(label=_("End"), required=False)
    preset = forms.ChoiceField(
        label=_("Preset"),
        choices=preset_choices,
        required=False,
        widget=forms.Select(attrs={"data-presets": json.dumps(rules.DEFAULTS["presets"])}),
    )
    respawn_delay_minutes = _number_field(
        "respawn_delay_minutes",
        rules.DELAY_MINUTES,
        _("From a pickup until it is back. A running timer is kept."),
    )
    respawn_radius_meters = _number_field(
        "respawn_radius_meters",
        rules.RADIUS_METERS,
        _("It comes back anywhere this close. 0 is the exact spot."),
    )
    zones = WeightsField(
        label=_("Zones, by weight"),
        help_text=_("It comes back in one of these instead of around its place. Draw zones under Areas."),
    )

    @property
    def media(self) -> forms.Media:
        return super().media + module("artifacts/presets.js", "artifacts/spawn-form.css")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        artifact = self.instance
        self.fields["zones"].widget.rows = list(artifact.game.areas.filter(kind=Area.Kind.ZONE))
        self.initial.update({field: getattr(artifact, field) for field in NUMBERS.values()})
        if artifact.defined_type_id:
            self.initial["type"] = artifact.defined_type_id
        preset = rules.preset_of(artifact.respawn_delay_minutes, artifact.respawn_radius_meters)
        self.initial["preset"] = preset or CUSTOM
        if artifact._state.adding:
            # After the event's end, one for the whole event would expire at once.
            is_past = rules.has_ended(artifact.game.ends_at, timezone.now())
            self.initial["timing"] = Timing.DURATION if is_past else Timing.EVENT
        elif artifact.expires_at and artifact.expires_at > artifact.starts_at:
            hours = (artifact.expires_at - artifact.starts_at) / timedelta(hours=1)
            self.initial["duration_hours"] = int(hours) if hours.is_integer() else round(hours, 2)
            self.fields["duration_hours"].help_text = _("Counts from this artifact's start.")
        if "phase" in self.fields:
            self.fields["phase"].help_text = _("In play only while this phase runs. A duration waits for it.")
        if "expires_at" in self.fields:
            zone = timezone.get_current_timezone_name()
            self.fields["expires_at"].help_text = _("Times are in %(zone)s.") % {"zone": zone}

    def stored_place(self) -> Place | None:
        return None if self.instance._state.adding else self.instance.origin

    def clean(self) -> dict[str, Any]:
        self._apply_preset()
        data = self.cleaned_data
        if self.instance._state.adding and not data.get("timing") and data.get("duration_hours"):
            data["timing"] = Timing.DURATION
        data["timing"] = data.get("timing") or self.initial["timing"]
        if data["timing"] == Timing.DURATION and data.get("duration_hours", True) is None:
            self.add_error("duration_hours", _("Say for how many hours."))
        # What is folded away is not used, and an error there could not be seen.
        unused = {"starts_at", "expires_at"} if data["timing"] != Timing.EXACT else set()
        for name in unused | ({"duration_hours"} if data["timing"] != Timing.DURATION else set()):
            self.errors.pop(name, None)
            data.pop(name, None)
        return super().clean()

    def _apply_preset(self) -> None:
        """With JavaScript off the numbers do not follow the preset, so here it fills those not typed."""
        chosen = self.cleaned_data.get("preset")
        preset = rules.DEFAULTS["presets"].get(chosen) if chosen != self.initial["preset"] else None
        for key, field in NUMBERS.items():
            if field in self.cleaned_data and self.cleaned_data[field] in (None, self.initial[field]):
                self.cleaned_data[field] = preset[key] if preset else self.initial[field]

    def definition(self) -> dict[str, Any]:
        """The arguments for `spawn_artifact` or `edit_artifact`."""
        data = self.cleaned_data
        values = self.values("type", "name", "respawn_enabled", *NUMBERS.values(), *MORE_RULES) | {
            "place": self.place
        }
        if data["timing"] == Timing.EXACT:
            return values | {"starts_at": data["starts_at"], "expires_at": data["expires_at"]}
        untouched = not self.instance._state.adding and not {"timing", "duration_hours"} & {
            *self.changed_data
        }
        if untouched:
            return values
        if data["timing"] == Timing.DURATION:
            return values | {"duration": timedelta(hours=data["duration_hours"])}
        return values | {"timing": Timing.EVENT}
