"""Keeps each push that must arrive until a service takes it, or it no longer matters."""

from collections import defaultdict
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db import transaction
from django.db.models import F

from game.push import alarms, safety, sending, subscriptions
from game.push.models import Cursor, Delivery, GmSubscription, Subscription
from world.db import bulk
from world.models import Event, Game

# The waits after the first failure, the second, and so on. The last one repeats.
WAITS = tuple(timedelta(seconds=seconds) for seconds in (5, 10, 20, 40, 60))
# A service that asks for more patience than this is asked again anyway.
LONGEST_WAIT = timedelta(minutes=5)
# If the run that claimed a delivery is killed, another takes it after this.
CLAIMED_FOR = timedelta(seconds=20)


def add(game: Game, events: list[Event], now: datetime) -> None:
    """Call it in the transaction that moves the cursor past the events."""
    latest = {safety.tag(event): event for event in events}
    if not latest:
        return
    Delivery.objects.filter(game=game, tag__in=latest).delete()
    crew, new = alarms.current(game), []
    for tag, event in latest.items():
        players = subscriptions.current(game.pk) if event.kind in safety.FOR_EVERYONE else []
        everyone: list[Subscription | GmSubscription] = [*crew, *players]
        new += [
            Delivery(
                game=game,
                to_player=one if isinstance(one, Subscription) else None,
                to_gm=one if isinstance(one, GmSubscription) else None,
                event_number=event.number,
                tag=tag,
                payload=safety.payload(game, event, one),
                due_at=now,
            )
            for one in everyone
            if one.after_event < event.number
        ]
    bulk.insert_all(new)


def claim(game_id: int, now: datetime) -> list[Delivery]:
    """Those that are due, the crew's first. Of several workers, one gets each."""
    due = Delivery.objects.filter(game_id=game_id, due_at__lte=now)
    if not due.exists():
        return []
    with transaction.atomic():
        game = Cursor.objects.select_for_update().get(game_id=game_id).game
        events = game.events.filter(number__in=due.values("event_number"))
        mattering = [event.number for event in events if safety.still_matters(game, event, now)]
        due.exclude(event_number__in=mattering).delete()
        due.filter(to_gm__isnull=False).exclude(to_gm__in=alarms.current(game)).delete()
        # Meanwhile the link may have ended, or the browser gone to a player of another game.
        due.filter(to_player__isnull=False).exclude(
            to_player__player__game=game,
            to_player__token_fingerprint=F("to_player__player__token_fingerprint"),
        ).delete()
        claimed = list(due.select_related("to_gm", "to_player").order_by("tries", "pk"))
        due.update(due_at=now + CLAIMED_FOR)
    return sorted(claimed, key=lambda one: one.to_gm_id is None)


def parcel(delivery: Delivery) -> sending.Parcel:
    return sending.Parcel(delivery.subscription, [delivery.payload.encode()], topic=delivery.tag)


def settle(answered: list[tuple[Delivery, sending.Answer]], now: datetime) -> None:
    Delivery.objects.filter(pk__in=[one.pk for one, answer in answered if answer.is_accepted]).delete()
    again: dict[datetime, list[int]] = defaultdict(list)
    for delivery, answer in answered:
        if not answer.is_accepted:
            again[_next_try(delivery, answer, now)].append(delivery.pk)
    for moment, ids in again.items():
        Delivery.objects.filter(pk__in=ids).update(due_at=moment, tries=F("tries") + 1)


def _next_try(delivery: Delivery, answer: sending.Answer, now: datetime) -> datetime:
    usual = now + WAITS[min(delivery.tries, len(WAITS) - 1)]
    if answer.status != HTTPStatus.TOO_MANY_REQUESTS or not answer.retry_after:
        return usual
    return max(usual, min(sending.retry_time(answer.retry_after, now), now + LONGEST_WAIT))
