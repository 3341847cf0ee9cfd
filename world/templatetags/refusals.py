"""What each refusal is called on a GM's pages. Its stored message is in the player's language."""

from django import template

from world.engine.systems import labels
from world.models import Attempt

register = template.Library()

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
    return str(labels("refusal_labels").get(code, code))


@register.filter
def outcome_badge(outcome: Attempt.Outcome) -> str:
    return BADGES.get(outcome, "badge-open")


@register.filter
def attempt_label(action: str) -> str:
    return str(labels("attempt_labels").get(action, action))
