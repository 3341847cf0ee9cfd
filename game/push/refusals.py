"""Keeps why a player's pushes do not arrive, for the GM to read."""

import json
import re
from datetime import timedelta
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from game.push.models import REASON_LENGTH, Refusal, Subscription
from world.models import Game, Player

# The phone has ended its subscription, which is nothing for a GM to mend.
ENDED = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
WARNED_OF_FOR = timedelta(hours=1)
_MARKUP = re.compile(r"<[^<>]*>")
_ADDRESS_OR_TOKEN = re.compile(r"https?:\S+|[\w%+/=:-]{32,}")


def reason_in(answer: str, endpoint: str) -> str:
    """One short line. A service may quote the endpoint or our token, which are secrets."""
    try:
        fields = json.loads(answer)
    except (ValueError, RecursionError):
        fields = None
    if isinstance(fields, dict):
        said = (fields.get(name) for name in ("reason", "message", "error"))
        answer = next((text for text in said if isinstance(text, str)), answer)
    text = _ADDRESS_OR_TOKEN.sub("…", _MARKUP.sub(" ", answer))
    address = urlsplit(endpoint)
    for part in re.findall(r"[^/&=]{8,}", f"{address.path}/{address.query}"):
        text = text.replace(part, "…").replace(unquote(part), "…")
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    return Truncator(" ".join(words)).chars(REASON_LENGTH)[:REASON_LENGTH]


def note(subscription: Subscription, status: int | None, reason: str) -> None:
    with transaction.atomic():
        # The player may have been deleted while the service was answering.
        if Player.objects.filter(pk=subscription.player_id).exists():
            Refusal.objects.update_or_create(
                player_id=subscription.player_id,
                service=_service(subscription),
                defaults={"at": timezone.now(), "status": status, "reason": reason},
            )


def forget(accepted: list[Subscription]) -> None:
    mended = {(one.player_id, _service(one)) for one in accepted}
    known = Refusal.objects.filter(player__in={one.player_id for one in accepted})
    if over := [one.pk for one in known if (one.player_id, one.service) in mended]:
        Refusal.objects.filter(pk__in=over).delete()


def of_player(player: Player) -> QuerySet[Refusal]:
    return Refusal.objects.filter(player=player).order_by("-at")


def worrying(game: Game) -> QuerySet[Refusal]:
    recent = Refusal.objects.filter(player__game=game, at__gte=timezone.now() - WARNED_OF_FOR)
    return recent.exclude(status__in=ENDED).order_by("-at")


def _service(subscription: Subscription) -> str:
    return urlsplit(subscription.endpoint).hostname or ""
