"""What GMs' pages call the events and refusals of this system."""

from django.utils.translation import gettext_lazy as _

from world.engine.refusals import Code
from world.engine.systems import Labels

EVENTS: Labels = {
    "collectible.evolved": _("Collectible evolved"),
    "collectible.hidden": _("Collectible hidden"),
    "collectible.respawned": _("Collectible respawned"),
    "collectible.room_reset": _("Room reset"),
    "collectible.taken": _("Collectible taken"),
    "definition.detached": _("Detached from its file"),
    "evolution.created": _("Evolution rule added"),
    "evolution.deleted": _("Evolution rule deleted"),
    "evolution.edited": _("Evolution rule edited"),
    "room.collectible_created": _("Collectible added"),
    "room.collectible_deleted": _("Collectible deleted"),
    "room.collectible_edited": _("Collectible edited"),
    "room.created": _("Room added"),
    "room.deleted": _("Room deleted"),
    "room.edited": _("Room edited"),
    "visitor.entered": _("Player entered a room"),
    "visitor.left": _("Player left a room"),
}
REFUSALS: Labels = {
    Code.NOT_IN_ROOM: _("Not in the room"),
    Code.NO_COLLECTIBLES: _("Nothing to collect"),
    Code.NO_SUCH_COLLECTIBLE: _("No such collectible"),
}
