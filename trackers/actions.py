"""A fresh point is a fix, and an old one is part of the trail."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from trackers import queries
from trackers.models import Packed, Tracker, pack, unpack
from world.actions.playing import GATE, require_not_over, turn_of
from world.db.compiled import compiled
from world.db.transactions import write_transaction
from world.engine.lock import Lock
from world.engine.refusals import AccessEnded, Refusal
from world.games.actions.following import follow_fix
from world.geo.belief import LONG_SILENCE, TRAIL_LENGTH, Sighting
from world.geo.fixes import OLDEST_USABLE_SECONDS
from world.models import Player
from world.tracking import positions
from world.trails.actions import MOST_FIXES, judge_trail

logger = logging.getLogger(__name__)

FRESH = timedelta(seconds=OLDEST_USABLE_SECONDS)
# An app that has been quiet for so long has sent all that it can.
QUIET = timedelta(seconds=5)
# Apps give whole seconds, and a PDA's fix is dated by its arrival.
ROUNDING = timedelta(seconds=2)


def hand_out_key(*, player: Player) -> str:
    """The same one until the player gets a new card."""
    with turn_of(player, despite=GATE) as (lock, player):
        require_not_over(lock)
        return queries.key_of(player)


def take_points(*, player: Player, points: Sequence[Sighting]) -> None:
    now = timezone.now()
    end = player.game.over_since(now)
    points = sorted((one for one in points if not end or one.at < end), key=lambda one: one.at)
    if not points:
        return
    with write_transaction():
        first = {"heard_at": now, "newest_at": points[0].at}
        tracker, _is_new = Tracker.objects.select_for_update().get_or_create(player=player, defaults=first)
        fresh = _sort_in(tracker, points, now)
        tracker.save()
    if len(tracker.waiting) > (0 if fresh else 1):
        _judge(player, tracker, may_go_on=not fresh)
    if fresh and not end and not _has_pda_said_more(player, fresh):
        follow_fix(player, fresh.fix)


def judge_quiet_apps() -> None:
    for tracker in _gone_quiet(timezone.now()):
        try:
            _judge(tracker.player, tracker)
        except Exception:
            logger.exception("The tracker points of player %s could not be judged", tracker.pk)


@compiled
def _gone_quiet(now: datetime) -> QuerySet[Tracker]:
    return Tracker.objects.filter(judge_at__lte=now).select_related("player__game")


def forget(lock: Lock, player: Player) -> None:
    Tracker.objects.filter(player=player).delete()


def _sort_in(tracker: Tracker, points: Sequence[Sighting], now: datetime) -> Sighting | None:
    """Adds the trail's points to `waiting`. Answers the one that shows where the player is now, if any."""
    if tracker.heard_at > now + QUIET:
        # The clock was put back, and no point would be the newest until it had caught up.
        tracker.heard_at, tracker.newest_at, tracker.tail = now, points[0].at, []
    known = set(unpack(tracker.tail + tracker.waiting))
    new = [one for one in dict.fromkeys(points) if one not in known]
    if not new:
        return None
    last = new[-1]
    is_fresh = now - last.at <= FRESH and last.at >= tracker.newest_at
    # A buffer's last points are fresh, but come in a burst. As fixes alone they would take no time.
    is_in_burst = last.at - tracker.newest_at > 2 * (now - tracker.heard_at)
    if is_fresh and len(new) == 1 and not (is_in_burst or tracker.waiting):
        tracker.tail = pack(new)
    else:
        tracker.waiting, tracker.judge_at = tracker.waiting + pack(new), now + QUIET
    tracker.heard_at, tracker.newest_at = now, max(tracker.newest_at, last.at)
    return last if is_fresh else None


def _judge(player: Player, tracker: Tracker, *, may_go_on: bool = False) -> None:
    """While the buffer may go on, its newest point is kept back as the one that follows."""
    points: Packed = sorted(tracker.waiting)
    waiting = points[:-1] if may_go_on else points
    before = _last_minute([one for one in tracker.tail if one[0] <= waiting[0][0]], until=waiting[0][0])
    for start in range(0, len(waiting), MOST_FIXES):
        part = before + waiting[start : start + MOST_FIXES]
        following = unpack(points[min(start + MOST_FIXES, len(waiting)) :][:1])
        # The app can do nothing about either.
        with suppress(Refusal, AccessEnded):
            judge_trail(
                player=player,
                sightings=unpack(part),
                next_fix_at=following[0].at if following else None,
                waits_for_resume=False,
                is_continued=len(before) > 1,
            )
        before = _last_minute(part, until=part[-1][0])
    judged = set(map(tuple, waiting))
    with write_transaction():
        # More may have come meanwhile, or the positions may have been erased.
        if present := Tracker.objects.select_for_update().filter(player=player).first():
            present.waiting = [one for one in present.waiting if tuple(one) not in judged]
            present.tail, present.judge_at = before, present.judge_at if present.waiting else None
            present.save()


def _last_minute(points: Packed, until: float) -> Packed:
    return [one for one in points[-TRAIL_LENGTH:] if until - one[0] <= LONG_SILENCE.total_seconds()]


def _has_pda_said_more(player: Player, point: Sighting) -> bool:
    track = positions.track_of(player.pk)
    if track is None or track.believed.fix.from_tracker:
        return False
    return point.at + ROUNDING < track.believed.at <= timezone.now() + QUIET
