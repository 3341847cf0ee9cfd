from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from control_points import audit, flaws, markers, queries
from control_points.actions import capturing, editing
from control_points.models import ControlPoint
from world.actions.signals import change_undone, play_stopped
from world.engine.flaws import ask_flaws
from world.engine.panels import Fields
from world.engine.systems import System
from world.games.signals import settings_changed
from world.lives.signals import (
    ask_bases,
    ask_can_kill,
    player_died,
    player_returned,
    player_treated,
    player_wounded,
)
from world.phases.signals import phase_changed
from world.players.signals import access_ended
from world.teams.signals import team_changed

ABOUT_A_PLAYER = (player_died, player_returned, player_wounded, player_treated, team_changed, access_ended)

CONTROL_POINTS = System(
    subject=markers.SUBJECT,
    receivers=(
        *(signal.calls(capturing.follow_player) for signal in ABOUT_A_PLAYER),
        phase_changed.calls(capturing.follow_phase),
        settings_changed.calls(capturing.follow_settings),
        play_stopped.calls(capturing.settle_all),
        change_undone.calls(editing.follow_undo),
        ask_bases.calls(queries.bases),
        ask_can_kill.calls(queries.any_returns_the_dead),
        ask_flaws.calls(flaws.flaws),
    ),
    model=ControlPoint,
    settle=capturing.settle,
    related=("phase",),
    watches=(capturing.POINTS,),
    things=markers.things,
    marker_fields=markers.PointFields,
    standing=markers.standing,
    game_fields=Fields(queries.GameFields, queries.game_fields, subjects=("control_points",)),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    invariants=(audit.owners_follow_each_other,),
    waiting=Q(capturer__isnull=False) | Q(contested=True),
    event_labels={
        "control_point.attacked": _("Control point attacked"),
        "control_point.captured": _("Control point captured"),
        "control_point.changed": _("The fight for a control point changed"),
        "control_point.created": _("Control point added"),
        "control_point.deleted": _("Control point deleted"),
        "control_point.edited": _("Control point edited"),
        "control_point.freed": _("Nobody holds a control point any more"),
        "control_point.lost": _("Control point lost"),
        "control_points.changed": _("The control points have changed"),
    },
)
