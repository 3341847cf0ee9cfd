from django.utils.translation import gettext_lazy as _

from world.actions.signals import change_undone
from world.engine.systems import System
from world.teams import actions, audit

TEAMS = System(
    receivers=(change_undone.calls(actions.follow_undo),),
    gm_routers=(".api.gm_router",),
    invariants=(audit.points_stay_with_their_team,),
    event_labels={
        "player.changed_team": _("Player changed team"),
        "team.created": _("Team added"),
        "team.deleted": _("Team deleted"),
        "team.edited": _("Team edited"),
    },
)
