"""What GMs' pages call the events and refusals of this system."""

from django.utils.translation import gettext_lazy as _

from world.engine.refusals import Code
from world.engine.systems import Labels

EVENTS: Labels = {
    "foe.created": _("NPC template added"),
    "foe.deleted": _("NPC template deleted"),
    "foe.edited": _("NPC template edited"),
    "integrity.repaired": _("Spawn points checked and repaired"),
    "npc.actor_link_reissued": _("New actor's link issued"),
    "npc.hit": _("NPC hit"),
    "npc.point_created": _("Spawn point added"),
    "npc.point_deleted": _("Spawn point deleted"),
    "npc.point_disabled": _("Spawn point disabled"),
    "npc.point_edited": _("Spawn point edited"),
    "npc.point_enabled": _("Spawn point enabled"),
    "npc.removed": _("NPC removed"),
    "npc.repaired": _("Spawn point repaired"),
    "npc.slain": _("NPC killed"),
    "npc.spawned": _("NPC appeared"),
}
REFUSALS: Labels = {
    Code.COOLDOWN: _("Attacked too soon"),
}
