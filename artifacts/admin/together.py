"""What can be changed in many artifacts at once."""

from datetime import timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from artifacts import rules
from artifacts.admin.forms import CUSTOM, NUMBERS, preset_choices
from artifacts.models import ArtifactType, Pool, Timing
from world.admin.audience import NONE, AudienceTogetherForm
from world.admin.editing_together import UNCHANGED
from world.admin.forms import LocalTimeField
from world.models import Game


class ArtifactsForm(AudienceTogetherForm):
    type: forms.Field = forms.ModelChoiceField(None, label=_("Type"), required=False, empty_label=UNCHANGED)
    preset = forms.ChoiceField(label=_("Respawn"), required=False)
    pool = forms.ChoiceField(label=_("Pool"), required=False)
    whole_event = forms.BooleanField(label=_("On the field for the whole event"), required=False)
    duration_hours = forms.FloatField(
        label=_("Duration, hours"), required=False, localize=True, min_value=0.01, max_value=24 * 366
    )
    starts_at = LocalTimeField(label=_("Start"), required=False)
    expires_at = LocalTimeField(label=_("End"), required=False)

    def __init__(self, game: Game, data: Any) -> None:
        super().__init__(game, data)
        fields: dict[str, Any] = self.fields
        self._pools = {str(pool.pk): pool for pool in Pool.objects.filter(game=game).order_by("name")}
        presets = [choice for choice in preset_choices() if choice[0] != CUSTOM]
        fields["type"].queryset = ArtifactType.objects.filter(game=game).order_by("name")
        fields["preset"].choices = [("", UNCHANGED), *presets, (NONE, _("No respawn"))]
        fields["pool"].choices = [("", UNCHANGED), *self._pools.items(), (NONE, _("No pool"))]
        fields["expires_at"].help_text = _("Times are in %(zone)s.") % {"zone": game.time_zone}
        if not self._pools:
            del fields["pool"]
        self.add_audience()

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data.get
        ways = (given("whole_event"), given("duration_hours"), given("starts_at") or given("expires_at"))
        if sum(map(bool, ways)) > 1:
            raise forms.ValidationError(_("Choose only one: the whole event, a duration, or exact times."))
        return self.cleaned_data

    def changes(self) -> dict[str, Any]:
        """As arguments for `edit_artifact`."""
        values = super().changes()
        if values.pop("whole_event"):
            values["timing"] = Timing.EVENT
        if hours := values.pop("duration_hours", None):
            values["duration"] = timedelta(hours=hours)
        if "pool" in values:
            values["pool"] = self._pools.get(values["pool"])
        if preset := values.pop("preset", None):
            numbers = rules.DEFAULTS["presets"].get(preset, {})
            values["respawn_enabled"] = bool(numbers)
            values |= {NUMBERS[key]: number for key, number in numbers.items()}
        return values
