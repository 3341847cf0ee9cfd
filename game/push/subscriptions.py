"""Begins and ends subscriptions."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from game.push.endpoints import allowed_origin
from game.push.models import Cursor, Subscription
from world.models import Game, Player

MOST_PER_PLAYER = 3


def require_known_service(endpoint: str) -> None:
    if allowed_origin(endpoint, settings.PUSH_SERVICES) is None:
        raise ValidationError({"endpoint": _("This is not the HTTPS address of a known push service.")})


def start_following(game_id: int) -> int:
    """Gives the number of the game's latest event."""
    latest = Game.objects.values_list("last_event_number", flat=True).get(pk=game_id)
    Cursor.objects.get_or_create(game_id=game_id, defaults={"number": latest})
    return latest


def subscribe(*, player: Player, endpoint: str, p256dh: str, auth: str, language: str, site: str) -> None:
    """Safe to repeat. A browser that another player used before is this player's from now on."""
    require_known_service(endpoint)
    with transaction.atomic():
        latest = start_following(player.game_id)
        values = {
            "player": player,
            "token_fingerprint": player.token_fingerprint,
            "p256dh": p256dh,
            "auth": auth,
            "language": language,
            "site": site,
            "after_event": latest,
            "renewed_at": timezone.now(),
        }
        Subscription.objects.update_or_create(endpoint=endpoint, defaults=values)
        newest_first = Subscription.objects.filter(player=player).order_by("-renewed_at", "-pk")
        surplus = list(newest_first.values_list("pk", flat=True)[MOST_PER_PLAYER:])
        Subscription.objects.filter(pk__in=surplus).delete()


def unsubscribe(*, player: Player, endpoint: str) -> None:
    Subscription.objects.filter(player=player, endpoint=endpoint).delete()


def current(game_id: int) -> list[Subscription]:
    """The game's subscriptions. Those made with a link that has since ended are removed instead."""
    in_game = Subscription.objects.filter(player__game_id=game_id)
    ended = in_game.exclude(token_fingerprint=F("player__token_fingerprint"))
    if ended.exists():
        ended.delete()
    return list(in_game.filter(token_fingerprint=F("player__token_fingerprint")))
