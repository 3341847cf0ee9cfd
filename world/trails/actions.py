"""Replays a trail through the watches and the systems, as if each fix had come at its time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import Any, NamedTuple

from django.utils import timezone

from world.actions.playing import GATE, player_in, require_not_over, require_running, turn_of
from world.engine.batches import long_work
from world.engine.lock import Lock, locked
from world.engine.refusals import Code
from world.engine.systems import declared
from world.geo.belief import LONG_SILENCE, Sighting, Track, weigh
from world.geo.fences import Inside, Watch
from world.geo.fixes import Fix
from world.models import Game, JudgedTime, Player
from world.models.standstills import CLOCK_SLACK, standstills_after
from world.rules import spans
from world.tracking import crossings
from world.trails.signals import Step, step_retraced, trail_ended

MOST_FIXES = 2000
MOST_SPANS = 200
ALREADY_JUDGED = "ALREADY_JUDGED"
# Telling a watch of a stay costs queries, so that is done only this often, and as the stay ends.
STAYED_EVERY = timedelta(seconds=10)
# No request travels for longer. A larger difference means that the phone's clock was changed.
SLOWEST_SECONDS = 300


class Judgement(NamedTuple):
    judged: int
    # How many fixes did not count, by the reason's code.
    skipped: dict[str, int]


def judge_trail(
    *,
    player: Player,
    sightings: Sequence[Sighting],
    heard_at: datetime | None = None,
    next_fix_at: datetime | None = None,
    waits_for_resume: bool = True,
    is_continued: bool = False,
) -> Judgement:
    """Fixes that were judged before only show where the next step began, so a trail may repeat its last few.

    With `next_fix_at`, more follows: until it comes, no wait in a base runs past that time.
    In a pause it raises a `Refusal` that waits, unless the sender cannot send again.
    A trail that comes in many parts leaves one event, if all but the first say `is_continued`.
    """
    game, skipped = player.game, Counter[str]()
    runs = list(_runs_in_play(game, player, sorted(sightings, key=lambda seen: seen.at), skipped))
    tracks = [track for run in runs for track in _believed(run, trusted=game.practice)]
    if not tracks:
        with long_work(game.pk, by=player.name) as work:
            _Replay(work.lock, player, reset_at=game.reset_at).finish(work.commits, next_fix_at)
        return Judgement(0, dict(skipped))
    first_at = tracks[0].believed.at
    # Only the game's own bars. What a dead player's steps count for is for each system to say.
    with turn_of(player, despite=GATE, age=timezone.now() - first_at) as (lock, _player):
        require_not_over(lock)
        if waits_for_resume:
            require_running(lock)
    with long_work(game.pk, by=player.name) as work:
        replay = _Replay(work.lock, player, reset_at=game.reset_at)
        for track, after in zip_longest(tracks, tracks[1:]):
            until = after.believed.at if after else next_fix_at or work.lock.now
            step = Step(track, until, heard_at or first_at, heard_at is not None)
            if not replay.take(step, after, work.commits):
                skipped[ALREADY_JUDGED] += 1
            work.give_way()
        replay.finish(work.commits, next_fix_at, is_continued)
    return Judgement(len(tracks) - skipped[ALREADY_JUDGED], dict(+skipped))


def travel_error(*, player: Player, first_at: datetime, phone_times: tuple[float, float]) -> timedelta:
    """Ages count from a request's arrival. This much puts a trail on the same times as one that it overlaps.

    `phone_times` are those of its first and its last fix, in seconds by the phone's own clock.
    """
    (first, last), offset = phone_times, first_at.timestamp() - phone_times[0]
    with locked(player.game_id):
        judged = JudgedTime.of(player)
        error = judged.phone_offset - offset
        if judged.phone_time is not None and first <= judged.phone_time and abs(error) <= SLOWEST_SECONDS:
            judged.phone_time = max(judged.phone_time, last)
        else:
            judged.phone_time, judged.phone_offset, error = last, offset, 0
        judged.save()
    return timedelta(seconds=error)


def _runs_in_play(
    game: Game, player: Player, sightings: Sequence[Sighting], skipped: Counter[str]
) -> Iterator[list[Sighting]]:
    """Cut wherever the game stood still, so that no step reaches across a pause."""
    now = timezone.now()
    begins = max(filter(None, (game.opens_at, game.reset_at, player.created_at - CLOCK_SLACK)))
    stops = [
        (one.since, one.until, Code.GAME_OVER if one.was_over else Code.PAUSED)
        for one in standstills_after(game.pk, sightings[0].at if sightings else now)
    ]
    for since, code in ((game.over_since(now), Code.GAME_OVER), (game.paused_at, Code.PAUSED)):
        if since:
            stops.append((since, now + CLOCK_SLACK, code))
    run: list[Sighting] = []
    for seen in sightings:
        bars = [code for since, until, code in stops if since <= seen.at < until]
        if seen.at < begins or bars:
            skipped[bars[0] if bars else Code.NOT_STARTED] += 1
            continue
        if run and any(run[-1].at <= since <= seen.at for since, _until, _code in stops):
            yield run
            run = []
        run.append(seen)
    yield run


def _believed(run: Sequence[Sighting], *, trusted: bool) -> Iterator[Track]:
    track = None
    for seen in run:
        track = weigh(track, seen, trusted=trusted)
        if track and track.believed is seen:
            yield track


class _Replay:
    """One player's stays, as they were at each fix. Play may go on between two fixes."""

    def __init__(self, lock: Lock, player: Player, reset_at: datetime | None) -> None:
        self._lock, self._player, self._reset_at = lock, player, reset_at
        watches = (watch for system in declared() for watch in system.watches)
        self._watches = [watch for watch in watches if isinstance(watch, Watch) and watch.takes_trails]
        self._commits, self._count, self._is_held = -1, 0, False
        self._stays: dict[Watch, dict[str, datetime]] = {}
        # Stays that began after the trail did. They are taken out, and put back at their time.
        self._later: list[tuple[Watch, Any]] = []
        self._stayed_at: dict[tuple[Watch, str], datetime] = {}

    def take(self, step: Step, after: Track | None, commits: int) -> bool:
        seen, before = step.track.believed, step.track.before
        if not self._catch_up(commits) or spans.holds(self._judged.spans, seen.at.timestamp()):
            return False
        if not self._count:
            self._take_out_stays_after(seen.at)
        self._count += 1
        if self._is_held:
            # These steps are the rest that was waited for.
            JudgedTime.objects.filter(player=self._player).update(next_fix_at=None)
            self._is_held = False
        self._put_back_stays(seen.at)
        self._lock.happened_at = seen.at
        for watch in self._watches:
            crossings.cross(self._lock, watch, self._player, step.track, self._stays[watch])
            self._tell_of_stays(watch, step.track, after)
        step_retraced.send(self._lock, self._player, step)
        self._lock.happened_at = None
        since = before.at if before and seen.at - before.at <= LONG_SILENCE else seen.at
        joined = spans.joined(self._judged.spans, since.timestamp(), seen.at.timestamp())
        self._judged.spans = spans.at_most(joined, MOST_SPANS)
        # Play may go on before the next step.
        self._judged.next_fix_at, self._judged.told_at = step.until, self._lock.now
        self._lock.before_commit(_save, self._judged)
        return True

    def finish(self, commits: int, next_fix_at: datetime | None, is_continued: bool = False) -> None:
        if not self._catch_up(commits):
            return
        # A slow copy of an earlier part must not announce what has come since.
        if next_fix_at and spans.holds(self._judged.spans, next_fix_at.timestamp()):
            if not self._count:
                return
            next_fix_at = None
        if self._count or next_fix_at or self._is_held:
            self._judged.next_fix_at, self._judged.told_at = next_fix_at, self._lock.now
            self._judged.save()
            self._put_back_stays(None)
            self._lock.happened_at = None
            if self._count and not is_continued:
                self._lock.emit("trail.judged", self._player, player=self._player, fixes=self._count)
            trail_ended.send(self._lock, self._player)

    def _catch_up(self, commits: int) -> bool:
        """Reads again what others may have changed. False if the player or their play is gone."""
        if commits != self._commits:
            present = next(iter(player_in(self._player.pk, self._lock.game.pk)), None)
            if present is None or self._lock.game.reset_at != self._reset_at:
                return False
            self._commits, self._player = commits, present
            self._judged = JudgedTime.of(present)
            self._is_held = self._judged.next_fix_at is not None
            self._stays = {watch: crossings.stays_of(watch, present) for watch in self._watches}
        return True

    def _take_out_stays_after(self, moment: datetime) -> None:
        for watch in self._watches:
            if all(since <= moment for since in self._stays[watch].values()):
                continue
            later = watch.stays._default_manager.filter(player=self._player, since__gt=moment)
            self._later += [(watch, stay) for stay in later]
            later.delete()
            self._stays[watch] = crossings.stays_of(watch, self._player)
        self._later.sort(key=lambda pair: pair[1].since)

    def _put_back_stays(self, until: datetime | None) -> None:
        while self._later and (until is None or self._later[0][1].since <= until):
            watch, stay = self._later.pop(0)
            fence = crossings.fences_of(watch, self._lock.game).get(stay.fence)
            if fence and stay.fence not in crossings.stays_of(watch, self._player):
                stay.save()
                self._stays[watch][stay.fence] = self._lock.happened_at = stay.since
                watch.entered(self._lock, self._player, fence, Sighting(Fix(0, 0, float("inf")), stay.since))

    def _tell_of_stays(self, watch: Watch, track: Track, after: Track | None) -> None:
        seen, fences = track.believed, crossings.fences_of(watch, self._lock.game)
        for key in self._stays[watch].keys() & fences.keys():
            told_at = self._stayed_at.get((watch, key))
            goes_on = after and after.believed.at - seen.at < STAYED_EVERY and fences[key].holds(after)
            if fences[key].holds(track) and not (goes_on and told_at and seen.at - told_at < STAYED_EVERY):
                self._stayed_at[watch, key] = seen.at
                watch.stayed(self._lock.game, [Inside(self._player.pk, fences[key], seen)])


def _save(lock: Lock, judged: JudgedTime) -> None:
    judged.save()
