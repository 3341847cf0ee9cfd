"""Which GMs' browsers get a game's alarms."""

from django.db import transaction
from django.utils import timezone

from game.push import subscriptions
from game.push.models import GmSubscription
from world.access.roles import RUN
from world.api.auth import GameMaster, may_still
from world.models import Game

MOST_PER_GM = 5


def subscribe(*, master: GameMaster, endpoint: str, p256dh: str, auth: str, language: str) -> GmSubscription:
    """Safe to repeat, and a repeat skips no alarm that is on its way."""
    subscriptions.require_known_service(endpoint)
    values = {
        "credential": master.credential,
        "name": master.name[:200],
        "p256dh": p256dh,
        "auth": auth,
        "language": language,
        "renewed_at": timezone.now(),
    }
    with transaction.atomic():
        new = values | {"after_event": subscriptions.start_following(master.game.pk)}
        subscription, _new = GmSubscription.objects.update_or_create(
            game=master.game, endpoint=endpoint, defaults=values, create_defaults=new
        )
        own = GmSubscription.objects.filter(game=master.game, credential=master.credential)
        surplus = list(own.order_by("-renewed_at", "-pk").values_list("pk", flat=True)[MOST_PER_GM:])
        own.filter(pk__in=surplus).delete()
    return subscription


def unsubscribe(*, game: Game, endpoint: str) -> None:
    GmSubscription.objects.filter(game=game, endpoint=endpoint).delete()


def current(game: Game) -> list[GmSubscription]:
    """Those that can be pushed to. Those of someone who no longer runs the game are removed."""
    kept = []
    for one in GmSubscription.objects.filter(game=game):
        if not may_still(one.credential, game, RUN):
            one.delete()
        elif not one.has_ended:
            kept.append(one)
    return kept
