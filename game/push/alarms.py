"""Pushes to GMs: every event with `alarm` in its data. No position leaves this module."""

import json
from datetime import datetime

from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation

from game.push import subscriptions
from game.push.models import GmSubscription
from game.push.sending import Outbox
from world.access.current_game import PARAMETER
from world.access.roles import RUN
from world.api.auth import GameMaster, may_still
from world.models import Event, Game

MOST_PER_GM = 5


def subscribe(*, master: GameMaster, endpoint: str, p256dh: str, auth: str, language: str) -> None:
    """Safe to repeat, and a repeat skips no alarm that is on its way."""
    subscriptions.require_known_service(endpoint)
    values = {
        "credential": master.credential,
        "p256dh": p256dh,
        "auth": auth,
        "language": language,
        "renewed_at": timezone.now(),
    }
    with transaction.atomic():
        new = values | {"after_event": subscriptions.start_following(master.game.pk)}
        GmSubscription.objects.update_or_create(
            game=master.game, endpoint=endpoint, defaults=values, create_defaults=new
        )
        own = GmSubscription.objects.filter(game=master.game, credential=master.credential)
        surplus = list(own.order_by("-renewed_at", "-pk").values_list("pk", flat=True)[MOST_PER_GM:])
        own.filter(pk__in=surplus).delete()


def unsubscribe(*, game: Game, endpoint: str) -> None:
    GmSubscription.objects.filter(game=game, endpoint=endpoint).delete()


def outbox(game: Game, events: list[Event], now: datetime) -> Outbox:
    alarms = [event for event in events if event.data.get("alarm")]
    due: Outbox = {}
    for one in GmSubscription.objects.filter(game=game) if alarms else ():
        news = [event for event in alarms if event.number > one.after_event]
        if not may_still(one.credential, game, RUN):
            one.delete()
        elif news and (one.paused_until is None or one.paused_until <= now):
            due[one] = [_payload(game, event, one.language) for event in news]
    return due


def _payload(game: Game, event: Event, language: str) -> bytes:
    with translation.override(language):
        title = event.summary
    fields = {
        "title": title,
        "body": f"{event.label} · {game.name}",
        "tag": f"{event.subject}-{event.subject_id}",
        "url": f"{reverse('admin:index')}?{PARAMETER}={game.slug}",
        "urgent": True,
    }
    return json.dumps(fields, ensure_ascii=False).encode()
