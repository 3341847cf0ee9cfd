from django.utils.translation import gettext_lazy as _

from world.actions.signals import change_undone, play_stopped
from world.engine.systems import System
from world.engine.timers import timers_moved
from world.scores import actions, audit, queries

SCORES = System(
    receivers=(
        play_stopped.calls(actions.book_holdings),
        timers_moved.calls(actions.move_holdings),
        change_undone.calls(actions.follow_undo),
    ),
    ticks={".tasks.note_scores": queries.NOTED_EVERY.total_seconds()},
    console=".surfaces.CONSOLE",
    invariants=(audit.points_have_lines,),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    event_labels={
        "points.given": _("Points given to a team"),
    },
)
