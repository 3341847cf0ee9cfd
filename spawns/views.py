"""The page of the person who plays an NPC. Its link is their only key."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from spawns.models import SpawnPoint
from world.access import tokens
from world.access.links import public_url, qr_code
from world.engine.systems import declared
from world.messages.models import Message
from world.models import Game

# The page asks every few seconds, so it is not given all that there ever were.
MESSAGES_SHOWN = 50


def _point(token: str) -> SpawnPoint | None:
    points = SpawnPoint.objects.filter(token_fingerprint=tokens.fingerprint(token), played_by_actor=True)
    return points.select_related("template", "game", "phase").first()


def _systems_fields(game: Game) -> dict[str, Any]:
    """What the systems tell every PDA about the game, such as a warning."""
    added = (one.game_fields.read(game) for one in declared() if one.game_fields)
    return {name: value for fields in added for name, value in fields.items()}


@require_safe
@never_cache
def page(request: HttpRequest, token: str) -> HttpResponse:
    if point := _point(token):
        return render(request, "spawns/actor.html", {"point": point})
    return render(request, "pda/signed_out.html", {"bad_link": True}, status=404)


@require_safe
@never_cache
def life(request: HttpRequest, token: str) -> JsonResponse:
    point = _point(token)
    if point is None:
        raise Http404
    npc, next_life = (point.live_npc(), point.next_life_at) if point.is_in_play else (None, None)
    return JsonResponse(
        {
            "code": npc and npc.code,
            "qr": npc and qr_code(public_url(request, f"{reverse('pda')}#kill={npc.code}")),
            "secondsLeft": next_life and (next_life - point.game.timer_clock(timezone.now())).total_seconds(),
            "outsidePhase": not point.is_in_play,
            "paused": point.game.paused_at is not None,
            "emergency": point.game.emergency,
            "kills": point.kill_count,
            "ended": point.game.over_since(timezone.now()) is not None,
            "game": _systems_fields(point.game),
            "now": timezone.now().isoformat(),
            "messages": [one.describe() for one in Message.to_all(point.game_id)[:MESSAGES_SHOWN]],
        }
    )
