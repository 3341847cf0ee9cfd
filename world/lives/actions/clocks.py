"""A wait runs on the timers' clock, which pauses and fast-forward move. A late deed has a time of day."""

from datetime import datetime, timedelta

from world.engine.lock import Lock
from world.models.standstills import Standstill, standstills_after

# A timer that fires no later than this fired on time.
ON_TIME = timedelta(seconds=2)


def timer_then(lock: Lock) -> datetime:
    """The timers' clock at the moment that is being judged."""
    return timer_at(lock, lock.happened_at)


def timer_at(lock: Lock, moment: datetime | None) -> datetime:
    if moment is None or moment >= lock.timer_now:
        return lock.timer_now
    return moment + timedelta(seconds=Standstill.seconds_between(lock.game, moment, lock.timer_now))


def time_of_day(lock: Lock, timer: datetime, *, not_before: datetime) -> datetime:
    """When a timer that has run out really did."""
    if lock.happened_at is None and lock.timer_now - timer <= ON_TIME:
        return lock.now
    moment = timer
    for standstill in standstills_after(lock.game.pk, not_before):
        if moment < standstill.until:
            moment -= standstill.until - standstill.since
    jumps = lock.game.events.filter(kind="clock.fast_forwarded", at__gt=moment).order_by("-number")
    return max(moment, not_before, *jumps.values_list("at", flat=True)[:1])
