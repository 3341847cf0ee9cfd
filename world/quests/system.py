from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from world.actions.signals import audience_changing, deed_done, target_renamed, target_taken
from world.engine.flaws import ask_dependents, ask_flaws
from world.engine.systems import System
from world.money.signals import ask_uses_money
from world.phases.signals import phase_changed
from world.quests import audit, flaws
from world.quests.actions import editing, progress
from world.quests.actions import openings as quest_openings
from world.quests.actions.visits import VISITS
from world.quests.models import Quest
from world.quests.queries import secrecy
from world.teams.signals import team_changed

QUESTS = System(
    subject="quest",
    receivers=(
        ask_dependents.calls(flaws.losing_supply),
        target_taken.calls(progress.count_target),
        deed_done.calls(progress.count_deed),
        target_renamed.calls(editing.follow_renaming),
        audience_changing.calls(secrecy.check_teams_of_target),
        ask_flaws.calls(secrecy.flaws),
        ask_uses_money.calls(lambda game: game.quests.filter(reward_money__gt=0).exists()),
        phase_changed.calls(quest_openings.follow_phase),
        team_changed.calls(quest_openings.follow_team),
    ),
    model=Quest,
    settle=quest_openings.settle,
    waiting=Q(state=Quest.State.OPEN, closes_at__isnull=False)
    | Q(state=Quest.State.WAITING, phase__isnull=True),
    gm_routers=(".api.quests.gm_router", ".api.confirming.gm_router"),
    player_routers=(".api.quests.player_router",),
    watches=(VISITS,),
    money_labels={"quest": _("Quest reward")},
    invariants=(audit.places, audit.each_paid_once, audit.prerequisites),
    event_labels={
        "progress.accepted": _("Quest accepted"),
        "progress.completed": _("Quest completed"),
        "quest.created": _("Quest added"),
        "quest.deleted": _("Quest deleted"),
        "quest.edited": _("Quest edited"),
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
