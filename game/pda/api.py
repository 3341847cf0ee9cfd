from django.db.models import Q
from django.http import HttpResponse
from django.middleware.gzip import re_accepts_gzip
from ninja import Router

from game.live.sockets import gzipped
from game.pda.requests import CursorBody, SyncBody
from game.pda.snapshots import circles_since, fresh_snapshot, partial_snapshot, polled_snapshot
from game.pda.wire import describe_answers
from world.actions.joining import open_pda
from world.api.auth import PlayerRequest
from world.api.fixes import handles_its_fix
from world.api.schemas import DONE, Done, FixBody
from world.games.actions.following import follow_fix
from world.games.actions.starting import start_and_end_games
from world.sessions import player_sessions

router = Router(tags=["Playing"])
Snapshot, PartialSnapshot, Circles = describe_answers()


@router.get("me", response=Snapshot)
def get_snapshot(request: PlayerRequest) -> HttpResponse:
    """All that the player sees, from where they last were."""
    open_pda(player=request.auth)
    start_and_end_games(Q(pk=request.auth.game_id))
    return HttpResponse(fresh_snapshot(request.auth), content_type="application/json")


@router.post("location", response=Snapshot)
@handles_its_fix
def report_location(request: PlayerRequest, body: FixBody) -> HttpResponse:
    """The snapshot from this fix. Also the fallback when no socket opens."""
    follow_fix(request.auth, body.fix)
    return HttpResponse(polled_snapshot(request.auth), content_type="application/json")


@router.post("sync", response=PartialSnapshot)
def sync(request: PlayerRequest, body: SyncBody) -> HttpResponse:
    """The snapshot with what is near or in view, less what the cursor names."""
    open_pda(player=request.auth)
    if body.fix:
        follow_fix(request.auth, body.fix.fix)
    else:
        start_and_end_games(Q(pk=request.auth.game_id))
    return HttpResponse(partial_snapshot(request.auth, body.held, body.box), content_type="application/json")


@router.post("circles", response=Circles)
def list_circles(request: PlayerRequest, body: CursorBody) -> HttpResponse:
    """Every circle that the player may see, less what the cursor names."""
    answer = HttpResponse(circles_since(request.auth, body.held), content_type="application/json")
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        # The middleware's level would cost three times as much.
        answer.content, answer["Content-Encoding"] = gzipped(answer.content), "gzip"
    return answer


@router.post("sign-out", response=Done)
def sign_out(request: PlayerRequest) -> Done:
    """Ends this browser's session for the player. Their card keeps working."""
    player_sessions.sign_out(request.session, request.auth)
    return DONE
