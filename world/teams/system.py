from django.utils.translation import gettext_lazy as _

from world.engine.systems import System
from world.teams import audit

TEAMS = System(
    gm_routers=(".api.gm_router",),
    invariants=(audit.points_stay_with_their_team,),
    event_labels={
        "player.changed_team": _("Player changed team"),
        "team.created": _("Team added"),
        "team.deleted": _("Team deleted"),
        "team.edited": _("Team edited"),
    },
)
