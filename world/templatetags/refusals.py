"""What each refusal is called on a GM's pages. Its stored message is in the player's language."""

from django import template
from django.utils.translation import gettext_lazy as _

from world.engine.refusals import Code

register = template.Library()

LABELS: dict[str, object] = {
    Code.TOO_FAR: _("Too far away"),
    Code.POOR_FIX: _("GPS too unsure"),
    Code.BEING_EXTRACTED: _("Held by someone else"),
    Code.NOT_AVAILABLE: _("Not available"),
    Code.TOO_EARLY: _("Hold too short"),
    Code.INVENTORY_FULL: _("Bag full"),
    Code.NOT_IN_ROOM: _("Not in the room"),
    Code.NO_COLLECTIBLES: _("Nothing to collect"),
    Code.NO_SUCH_COLLECTIBLE: _("No such collectible"),
    Code.COOLDOWN: _("Attacked too soon"),
    Code.WRONG_CODE: _("Wrong code"),
    Code.PAUSED: _("Game paused"),
}


@register.filter
def refusal_label(code: str) -> str:
    return str(LABELS.get(code, code))
