from django.utils.translation import gettext_lazy as _

from world.actions.signals import turn_checked
from world.briefings import actions, queries
from world.engine.panels import Fields
from world.engine.refusals import Code
from world.engine.systems import System

BRIEFINGS = System(
    receivers=(turn_checked.calls(actions.require_briefed),),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    game_fields=Fields(queries.BriefingFields, queries.game_fields, subjects=("briefing",)),
    event_labels={
        "briefing.created": _("Briefing added"),
        "briefing.deleted": _("Briefing deleted"),
        "briefing.edited": _("Briefing edited"),
        "player.briefed": _("Briefing confirmed"),
    },
    refusal_labels={Code.NOT_BRIEFED: _("The briefing was not confirmed")},
)
