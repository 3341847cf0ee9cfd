"""What each refusal is called on a GM's pages. Its stored message is in the player's language.

The systems' labels are added as Django starts.
"""

from django import template
from django.utils.translation import gettext_lazy as _

from world.engine.refusals import Code
from world.models import Attempt

register = template.Library()

LABELS: dict[str, object] = {
    Code.TOO_FAR: _("Too far away"),
    Code.POOR_FIX: _("GPS too unsure"),
    Code.NOT_AVAILABLE: _("Not available"),
    Code.INVENTORY_FULL: _("Bag full"),
    Code.WRONG_CODE: _("Wrong code"),
    Code.PAUSED: _("Game paused"),
    Code.CEASE_FIRE: _("Cease-fire"),
    Code.NOT_STARTED: _("Before the start"),
    Code.GAME_OVER: _("Game over"),
    Code.NOT_ENOUGH_MONEY: _("Not enough money"),
}
ATTEMPT_LABELS: dict[str, object] = dict(Attempt.Action.choices)
# Green is for what the player really got.
BADGES = {
    Attempt.Outcome.DONE: "badge-alive",
    Attempt.Outcome.WON: "badge-alive",
    Attempt.Outcome.STARTED: "badge-respawning",
    Attempt.Outcome.HOLDING: "badge-respawning",
    Attempt.Outcome.HELD: "badge-respawning",
}


@register.filter
def refusal_label(code: str) -> str:
    return str(LABELS.get(code, code))


@register.filter
def outcome_badge(outcome: Attempt.Outcome) -> str:
    return BADGES.get(outcome, "badge-open")


@register.filter
def attempt_label(action: str) -> str:
    return str(ATTEMPT_LABELS.get(action, action))
