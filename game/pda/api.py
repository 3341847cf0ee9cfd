from django.db.models import Q
from django.http import HttpResponse
from ninja import Router

from game.pda.snapshots import fresh_snapshot, polled_snapshot
from game.pda.wire import describe_snapshot
from world.access import player_sessions
from world.actions.ending import end_due_games
from world.actions.messages import open_pda
from world.api.auth import PlayerRequest
from world.api.schemas import DONE, Done, FixBody
from world.engine import timers
from world.engine.systems import declared
from world.geo import positions

router = Router(tags=["Playing"])
Snapshot = describe_snapshot()


@router.get("me", response=Snapshot)
def get_snapshot(request: PlayerRequest) -> HttpResponse:
    """All that the player sees, from where they last were."""
    open_pda(player=request.auth)
    end_due_games(Q(pk=request.auth.game_id))
    return HttpResponse(fresh_snapshot(request.auth), content_type="application/json")


@router.post("location", response=Snapshot)
def report_location(request: PlayerRequest, body: FixBody) -> HttpResponse:
    """The snapshot from this fix. Also the fallback when no socket opens."""
    player = request.auth
    if positions.report_request(player, body.fix):
        for system in declared():
            system.follow_fix(player, body.fix)
    if timers.claim_player_sweep(player.game_id):
        timers.sweep_for_player(player.game_id)
    return HttpResponse(polled_snapshot(player), content_type="application/json")


@router.post("sign-out", response=Done)
def sign_out(request: PlayerRequest) -> Done:
    """Ends this browser's session for the player. Their card keeps working."""
    player_sessions.sign_out(request.session, request.auth)
    return DONE
