"""Follows each game's event log, and pushes what its absent players and its GMs should hear."""

import logging
from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from game.push import deliveries, limits, notices, presence, safety, sending, subscriptions
from game.push.models import Cursor, Delivery, GmSubscription, Subscription
from world.models import Event, Game, Player

logger = logging.getLogger(__name__)

# After an outage, older news is left for the PDA to show.
EVENT_LIFETIME = timedelta(minutes=5)


def push_new_events() -> None:
    subscribed = Exists(Subscription.objects.filter(player__game_id=OuterRef("game_id")))
    watched = Exists(GmSubscription.objects.filter(game_id=OuterRef("game_id")))
    behind = (subscribed | watched) & ~Q(number=F("game__last_event_number"))
    owing = Exists(Delivery.objects.filter(game_id=OuterRef("game_id"), due_at__lte=timezone.now()))
    owed: list[Delivery] = []
    story: list[tuple[Cursor, sending.Parcel]] = []
    for cursor in Cursor.objects.filter(behind | owing).select_related("game"):
        # Apart, so that a fault in the story's pushes holds back no alarm.
        try:
            story += [(cursor, parcel) for parcel in _prepare(cursor, timezone.now())]
        except Exception:
            logger.exception("The pushes of game %s could not be prepared", cursor.game_id)
        try:
            owed += deliveries.claim(cursor.game_id, timezone.now())
        except Exception:
            logger.exception("The alarms of game %s could not be prepared", cursor.game_id)
    if owed or story:
        # What must arrive is first in the queue for connections.
        parcels = [*map(deliveries.parcel, owed), *(parcel for _cursor, parcel in story)]
        cursors = {index: cursor for index, (cursor, _parcel) in enumerate(story, len(owed))}
        answers = sending.send(parcels, partial(_overtaken, cursors))
        deliveries.settle([(one, answers[index]) for index, one in enumerate(owed)], timezone.now())


def _overtaken(cursors: dict[int, Cursor]) -> list[int]:
    """The story's parcels in games where a cease-fire has been called since their events were taken."""
    stopped = {
        cursor
        for cursor in set(cursors.values())
        if cursor.game.events.filter(kind=safety.CEASE_FIRE, number__gt=cursor.number).exists()
    }
    return [index for index, cursor in cursors.items() if cursor in stopped]


def take_events(cursor: Cursor, now: datetime, wait: timedelta = timedelta(0)) -> list[Event]:
    """Of workers that read the same cursor, one gets the story. A crash loses it, and repeats nothing.

    What must arrive is stored as deliveries instead. Events younger than `wait` are left for a later run.
    """
    game, latest = cursor.game, cursor.game.last_event_number
    news = Q(kind__in=notices.MESSAGE_KINDS) | Q(data__has_keys=["marker", "notice"])
    told = (news & Q(at__gte=now - EVENT_LIFETIME)) | safety.EVENTS
    events = list(game.events.filter(told, number__range=(cursor.number + 1, latest)).order_by("number"))
    # A cease-fire never waits, and silences all that came before it.
    silenced = max((event.number for event in events if event.kind == safety.CEASE_FIRE), default=0)
    young = (event for event in events if event.number > silenced and abs(now - event.at) < wait)
    latest = next((event.number - 1 for event in young), latest)
    if latest == cursor.number:
        return []
    events = [event for event in events if event.number <= latest]
    with transaction.atomic():
        if not Cursor.objects.filter(pk=cursor.pk, number=cursor.number).update(number=latest):
            return []
        deliveries.add(game, [event for event in events if safety.must_arrive(event)], now)
    cursor.number = latest
    return [event for event in events if event.number > silenced and _is_story(game, event, now)]


def _is_story(game: Game, event: Event, now: datetime) -> bool:
    if event.data.get("cease_fire") or event.at < now - EVENT_LIFETIME:
        return False
    # What a GM writes during a cease-fire is still pushed.
    is_message = event.kind in notices.MESSAGE_KINDS
    return is_message or ("marker" in event.data and not game.emergency)


def _prepare(cursor: Cursor, now: datetime) -> list[sending.Parcel]:
    reachable: dict[UUID, list[Subscription]] = defaultdict(list)
    for subscription in subscriptions.current(cursor.game_id):
        if subscription.paused_until is None or subscription.paused_until <= now:
            reachable[subscription.player_id].append(subscription)
    # One of these may have pocketed the phone just before an event, which their process has yet to save.
    said_present = presence.elsewhere(now) & set(reachable)
    events = take_events(cursor, now, presence.SAVED_WITHIN if said_present else timedelta(0))
    if not events:
        return []
    absent = set(reachable) - said_present - presence.here.players()
    outbox: dict[Subscription, list[bytes]] = defaultdict(list)
    due = list(notices.notices(cursor.game, events, absent, now, present=set(reachable) - absent))
    if not due:
        return []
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
    return [sending.Parcel(*one) for one in outbox.items()]
