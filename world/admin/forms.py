from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from world.admin.kept_files import restore_files
from world.admin.merging import OPENED, Shown, merged, shown_by, unseal
from world.admin.team_boxes import TeamBoxes
from world.models import Game

_MINUTES = "%Y-%m-%dT%H:%M"


class LocalTimeField(forms.DateTimeField):
    """A date and time in the game's zone, with the browser's own picker."""

    default_error_messages = {
        "ambiguous_timezone": _(
            "The clocks change that night, so %(datetime)s does not happen exactly once in "
            "%(current_timezone)s. Choose a time before or after the change."
        ),
    }
    stored: datetime | None = None

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.DateTimeInput(format=_MINUTES, attrs={"type": "datetime-local"})
        super().__init__(**{**kwargs, "widget": widget})

    def to_python(self, value: Any) -> Any:
        # Untouched, it keeps its seconds, and its side of a clock change.
        if self.stored and value == timezone.localtime(self.stored).strftime(_MINUTES):
            return self.stored
        moment = super().to_python(value)
        if moment and not 1970 <= moment.year <= 2999:
            raise ValidationError(self.error_messages["invalid"], code="invalid")
        # Python adds to a time in a zone by the wall clock, which would stretch a duration.
        return moment and moment.astimezone(UTC)


def event_times(game: Game) -> str:
    """For a message that says where an event has moved to."""
    times = (("starts_at", _("Event start")), ("ends_at", _("Event end")))
    return " ".join(
        f"{label}: {date_format(moment.astimezone(game.zone), 'D j M Y, H:i')}."
        for name, label in times
        if (moment := getattr(game, name))
    )


class ActionForm(forms.ModelForm[Any]):
    """Offers only the game's own rows, writes only what was changed, and shows what an action refused."""

    # Fields that make one value, so that a change to one of them is a change to all.
    together: tuple[tuple[str, ...], ...] = (("latitude", "longitude"),)

    game: Game | None = None
    rejection: ValidationError | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.game and self.instance._state.adding and hasattr(self.instance, "game_id"):
            self.instance.game = self.game
        for name, field in self.fields.items():
            if isinstance(field, LocalTimeField):
                field.stored = self.initial.get(name)
            elif name == "team_ids":
                self.fields[name] = TeamBoxes(self.game, label=field.label, help_text=field.help_text)
            elif isinstance(field, forms.ModelChoiceField):
                rows = field.queryset
                if rows is not None and hasattr(rows.model, "game_id"):
                    field.queryset = rows.filter(game=self.game)
                    self._preselect_the_only(name, field)

    def _preselect_the_only(self, name: str, field: Any) -> None:
        """Not in a table's row, which would then look untouched."""
        is_asked = field.required and self.instance._state.adding and not (self.prefix or self.is_bound)
        if is_asked and not self.initial.get(name) and len(choices := field.queryset[:2]) == 1:
            self.initial[name] = choices[0].pk

    @cached_property
    def shown(self) -> Shown:
        return shown_by(self)

    def full_clean(self) -> None:
        self.catch_up()
        gone = restore_files(self)
        super().full_clean()
        for name in gone:
            self.add_error(name, _("The file that you chose before is gone. Choose it again."))

    def catch_up(self) -> None:
        """Take in what others have changed since the form was opened."""
        if not self.prefix and (opened := unseal(self.data.get(OPENED))):
            data = merged(self, opened, self.shown, self.together)
            del data[OPENED]
            self.data = data

    def clean(self) -> dict[str, Any]:
        if self.rejection:
            problems = self.rejection.update_error_dict({})
            for name, errors in problems.items():
                self.add_error(name if name in self.fields else None, ValidationError(errors))
        return self.cleaned_data

    def values(self, *names: str) -> dict[str, Any]:
        """The named model fields, as the form left them on its instance."""
        return {name: getattr(self.instance, name) for name in names if name in self.fields}
