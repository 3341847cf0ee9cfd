"""Which GPS fixes to believe, and when someone has left a fence. Pure: no clock, no query.

The PDA's `belief.js` is its twin. `tests/world/belief_cases.json` holds both to the same answers.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from world.geo.fixes import Fix
from world.geo.geometry import Place, distance

# A player who has been silent for longer could be anywhere, and detects nothing.
FIX_LIFETIME = timedelta(minutes=5)
# After so long, a fix says nothing against the next. A phone that lies still reports twice as often.
LONG_SILENCE = timedelta(minutes=1)
# Metres a second: a jog, and a car on a forest road. Beyond the first, it takes two fixes.
USUAL_SPEED, TOP_SPEED = 3, 20
# What GPS wanders without saying so.
WANDER_METERS = 10
MOMENT = timedelta(seconds=5)
TRAIL_LENGTH = 16
LONGEST_DEGREE_METERS = 112_000


class Sighting(NamedTuple):
    fix: Fix
    at: datetime

    def is_fresh(self, now: datetime) -> bool:
        # It seems still to come if the clock was put back.
        return abs(now - self.at) <= FIX_LIFETIME


class Track(NamedTuple):
    believed: Sighting
    # The last fix, if it waits for a second that agrees.
    doubted: Sighting | None
    # The last few fixes that were usable or believed, oldest first. Never empty.
    trail: tuple[Sighting, ...]
    # The fix that was believed until this last one came. Only the server needs it.
    before: Sighting | None = None

    @property
    def latest(self) -> Sighting:
        """Where the player says they are, which may be one stray fix."""
        return self.trail[-1]


def weigh(track: Track | None, new: Sighting, *, trusted: bool = False) -> Track | None:
    """The track after one more fix. An old fix leaves it as it is."""
    if new.fix.is_old:
        return track
    if track is None:
        return Track(new, None, (new,))
    poor = track.doubted
    if poor and not poor.fix.is_usable and new.fix.is_usable and _apart(poor, new) <= WANDER_METERS:
        # The poor fix was right after all, so these are two in a row that agree.
        return Track(
            new, None, (*track.trail[2 - TRAIL_LENGTH :], Sighting(new.fix, poor.at), new), track.believed
        )
    trail = (*track.trail[1 - TRAIL_LENGTH :], new)
    if trusted or not is_doubtful(track.believed, new) or _is_seconded(track, new):
        return Track(new, None, trail, track.believed)
    return Track(track.believed, new, trail if new.fix.is_usable else track.trail)


def is_doubtful(believed: Sighting, new: Sighting) -> bool:
    if new.at - believed.at > LONG_SILENCE:
        return False
    if believed.fix.is_usable != new.fix.is_usable:
        return believed.fix.is_usable
    return not agree(believed, new, USUAL_SPEED)


def agree(earlier: Sighting, later: Sighting, speed: float = TOP_SPEED) -> bool:
    seconds = max((later.at - earlier.at).total_seconds(), 0)
    # A poorer fix buys itself no more room.
    error = earlier.fix.accuracy + min(earlier.fix.accuracy, later.fix.accuracy)
    allowed, one, other = WANDER_METERS + error + speed * seconds, earlier.fix, later.fix
    # Most steps are so short that they need no measuring.
    degrees = abs(one.latitude - other.latitude) + abs(one.longitude - other.longitude)
    return degrees * LONGEST_DEGREE_METERS <= allowed or _apart(earlier, later) <= allowed


def is_outside(meters_outside: float, fix: Fix) -> bool:
    """Whether this one fix is beyond a fence by the margin."""
    return meters_outside > max(fix.accuracy, WANDER_METERS)


def has_left(track: Track, meters_outside: Callable[[Place], float]) -> bool:
    """Leaving any fence takes a margin and a moment, or two agreeing fixes well beyond the margin."""

    def is_out(seen: Sighting, further: float = 0) -> bool:
        return is_outside(meters_outside(seen.fix.place) - further, seen.fix)

    newest_first: Sequence[Sighting] = list(takewhile(is_out, reversed(track.trail)))
    if len(newest_first) < 2 or track.latest != track.believed:
        return False
    last, before = newest_first[:2]
    if last.at - newest_first[-1].at >= MOMENT or len(newest_first) == TRAIL_LENGTH:
        return True
    return is_out(last, WANDER_METERS) and is_out(before, WANDER_METERS) and agree(before, last)


def _is_seconded(track: Track, new: Sighting) -> bool:
    first = track.doubted
    if first is None or first.fix.is_usable != new.fix.is_usable:
        return False
    # Two unusable fixes agree that the GPS has gone poor, wherever they point.
    return not new.fix.is_usable or (agree(first, new) and _apart(first, new) < _apart(track.believed, new))


def _apart(one: Sighting, other: Sighting) -> float:
    return distance(one.fix.place, other.fix.place)
