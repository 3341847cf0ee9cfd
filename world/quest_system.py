"""Quests, declared in the manner of a system. `world.system` takes it in."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from world.actions import quest_openings
from world.actions.quest_visits import VISITS
from world.engine.systems import System
from world.models import Quest

QUESTS = System(
    subject="quest",
    model=Quest,
    settle=quest_openings.settle,
    waiting=Q(state=Quest.State.OPEN, closes_at__isnull=False)
    | Q(state=Quest.State.WAITING, phase__isnull=True),
    phase_changed=quest_openings.follow_phase,
    team_changed=quest_openings.follow_team,
    gm_routers=(".api.confirming.gm_router",),
    player_routers=(".api.badges.player_router",),
    watches=(VISITS,),
    event_labels={
        "progress.begun": _("Assigned quest begun"),
        "progress.confirmed": _("Objective confirmed"),
        "progress.counted": _("Progress in a quest"),
        "progress.lost": _("Quest lost by players"),
        "progress.offered": _("Quest offered to players"),
        "progress.team_completed": _("Quest completed by a team"),
        "quest.closed": _("Quest closed"),
        "quest.opened": _("Quest opened"),
        "quest.place_taken": _("One of a quest's places taken"),
    },
)
