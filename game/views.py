from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django.views.static import serve

from game import health
from game.pda import base_map
from world.api.auth import game_master_by_token
from world.sessions import player_sessions
from world.sessions.current_game import games_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    playing = player_sessions.player_in_session(request.session, None)
    return redirect("admin:index" if request.user.is_staff and not playing else "pda")


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    report = health.report()
    return JsonResponse(report, status=503 if report["problems"] else 200)


@require_safe
def upload(request: HttpRequest, game_id: int, name: str) -> HttpResponseBase:
    if not _belongs_to(request, game_id):
        raise Http404
    response = serve(request, name, document_root=str(settings.MEDIA_ROOT / str(game_id)))
    # Every upload gets a new name.
    response["Cache-Control"] = "private, max-age=31536000, immutable"
    return response


@require_safe
def map_tiles(request: HttpRequest, game_id: int, name: str) -> HttpResponse:
    if not _belongs_to(request, game_id):
        raise Http404
    return base_map.answer(request, game_id, name)


def _belongs_to(request: HttpRequest, game_id: int) -> bool:
    if token := player_sessions.bearer_token(request.headers.get("Authorization", "")):
        master, player = game_master_by_token(token), player_sessions.player_by_token(token)
        return bool((master and master.game.pk == game_id) or (player and player.game_id == game_id))
    players = player_sessions.players_in_session(request.session)
    return players.filter(game_id=game_id).exists() or games_of(request.user).filter(pk=game_id).exists()
