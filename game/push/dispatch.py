"""Follows each game's event log, and pushes what its absent players and its GMs should hear."""

import logging
from collections import defaultdict
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from game.push import alarms, limits, notices, presence, sending, subscriptions
from game.push.models import Cursor, GmSubscription, Subscription
from world.models import Event, Player

logger = logging.getLogger(__name__)

# After an outage, older news is left for the PDA to show.
EVENT_LIFETIME = timedelta(minutes=5)


def push_new_events() -> None:
    subscribed = Exists(Subscription.objects.filter(player__game_id=OuterRef("game_id")))
    watched = Exists(GmSubscription.objects.filter(game_id=OuterRef("game_id")))
    behind = Cursor.objects.filter(subscribed | watched).exclude(number=F("game__last_event_number"))
    outbox: sending.Outbox = {}
    for cursor in behind.select_related("game"):
        try:
            outbox |= _prepare(cursor, timezone.now())
        except Exception:
            logger.exception("The pushes of game %s could not be prepared", cursor.game_id)
    if outbox:
        sending.send(outbox)


def take_events(cursor: Cursor, now: datetime, wait: timedelta = timedelta(0)) -> list[Event]:
    """Of workers that read the same cursor, one gets the events. A crash loses them, and repeats none.

    Those younger than `wait` are left for a later run.
    """
    latest = cursor.game.last_event_number
    fresh = cursor.game.events.filter(number__range=(cursor.number + 1, latest), at__gte=now - EVENT_LIFETIME)
    told = (
        Q(kind__in=notices.MESSAGE_KINDS) | Q(data__has_keys=["marker", "notice"]) | Q(data__has_key="alarm")
    )
    events = list(fresh.filter(told).order_by("number"))
    latest = next((event.number - 1 for event in events if abs(now - event.at) < wait), latest)
    if not Cursor.objects.filter(pk=cursor.pk, number=cursor.number).update(number=latest):
        return []
    return [event for event in events if event.number <= latest]


def _prepare(cursor: Cursor, now: datetime) -> sending.Outbox:
    reachable: dict[UUID, list[Subscription]] = defaultdict(list)
    for subscription in subscriptions.current(cursor.game_id):
        if subscription.paused_until is None or subscription.paused_until <= now:
            reachable[subscription.player_id].append(subscription)
    # One of these may have pocketed the phone just before an event, which their process has yet to save.
    said_present = presence.elsewhere(now) & set(reachable)
    events = take_events(cursor, now, presence.SAVED_WITHIN if said_present else timedelta(0))
    if not events:
        return {}
    absent = set(reachable) - said_present - presence.here.players()
    outbox: sending.Outbox = defaultdict(list, alarms.outbox(cursor.game, events, now))
    due = list(notices.notices(cursor.game, events, absent, now, present=set(reachable) - absent))
    if not due:
        return outbox
    # One commit for all, since on SQLite each waits for the disk.
    with transaction.atomic():
        still_here = set(Player.objects.filter(pk__in=reachable).values_list("pk", flat=True))
        # By player, so that two workers lock allowances in the same order.
        for notice in sorted(due, key=lambda notice: notice.player_id):
            to = [one for one in reachable[notice.player_id] if one.after_event < notice.event.number]
            if not to or notice.player_id not in still_here:
                continue
            if notice.is_urgent or limits.spend(notice.player_id, notice.topic, now):
                for subscription in to:
                    outbox[subscription].append(notices.payload(cursor.game, notice, subscription.language))
    return outbox
