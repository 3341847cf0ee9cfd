"""What a rehearsal may be asked, for the page and the command alike."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from game.rehearsal.script import start_of
from world.models import Game
from world.rehearsal.script import HOUR

PLAYERS = (1, 2000)
HOURS = (0.1, 168)
SEEDS = (0, 2**31 - 1)
DEFAULT_SEED = 1
ASSUMED_HOURS = 24


def event_hours(game: Game) -> float | None:
    """None unless the event has an end that comes after the rehearsal's start."""
    seconds = (game.ends_at - start_of(game)).total_seconds() if game.ends_at else 0
    return seconds / HOUR if seconds > 0 else None


def _limited(limits: tuple[float, float], message: Any) -> dict[str, Any]:
    errors = dict.fromkeys(("required", "invalid", "min_value", "max_value"), message)
    return {"min_value": limits[0], "max_value": limits[1], "error_messages": errors}


class RehearsalForm(forms.Form):
    players = forms.IntegerField(
        label=_("Players"), **_limited(PLAYERS, _("Players must be a whole number from 1 to 2,000."))
    )
    hours = forms.FloatField(
        label=_("Hours"), **_limited(HOURS, _("Hours must be a number from 0.1 to 168."))
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        **_limited(SEEDS, _("The seed must be a whole number from 0 to 2,147,483,647.")),
    )


def suggestion(game: Game) -> dict[str, float]:
    hours = round(event_hours(game) or ASSUMED_HOURS, 2)
    return {
        "players": min(game.players.count() or 20, PLAYERS[1]),
        "hours": min(max(hours, HOURS[0]), HOURS[1]),
        "seed": DEFAULT_SEED,
    }
