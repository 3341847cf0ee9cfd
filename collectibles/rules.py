"""The rules of collectibles as pure functions, given the time and a random source."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from enum import Enum, auto
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeVar

from world.geo import belief
from world.geo.fixes import MAX_REACH_ALLOWANCE, WORST_USABLE_ACCURACY, Fix
from world.geo.geometry import Place, distance

MINUTES = (0, 366 * 24 * 60)
PLAN_UNITS = (0, 100_000)
START_HOURS = (0, 23)
END_HOURS = (0, 24)

# Every time zone's hours begin on a quarter of UTC's.
_STEP = timedelta(minutes=15)

Key = TypeVar("Key", bound=Hashable)


def roll_delay(minutes: float, variance: float, rng: Random) -> timedelta:
    return timedelta(minutes=minutes + rng.uniform(0, variance))


class Window(NamedTuple):
    is_open: bool
    # When it last opened or closed, and when it next will. None for one that is always open.
    since: datetime | None = None
    until: datetime | None = None


def window_at(now: datetime, zone: tzinfo, start_hour: int | None, end_hour: int | None) -> Window:
    if start_hour is None or end_hour is None or start_hour == end_hour % 24:
        return Window(is_open=True)
    now = now.astimezone(UTC)
    quarter = now.replace(minute=now.minute // 15 * 15, second=0, microsecond=0)
    return _window_at(quarter, zone, start_hour, end_hour)


@lru_cache(maxsize=1024)
def _window_at(quarter: datetime, zone: tzinfo, start_hour: int, end_hour: int) -> Window:
    """Walks real time and reads the wall clock, so that a skipped or repeated hour needs no case."""

    def is_open(moment: datetime) -> bool:
        return (moment.astimezone(zone).hour - start_hour) % 24 < (end_hour - start_hour) % 24

    state, since, until = is_open(quarter), quarter, quarter
    while is_open(since - _STEP) == state:
        since -= _STEP
    while is_open(until) == state:
        until += _STEP
    return Window(state, since, until)


class Change(Enum):
    NONE = auto()
    HIDE = auto()
    # As its original item, whatever it had become.
    LAY_DOWN = auto()


def after_time(window: Window, *, is_lying: bool, is_waiting: bool, is_renewed: bool) -> Change:
    """`is_waiting`: its respawn timer still runs. `is_renewed`: that ran out, or its window turned."""
    if is_waiting or not window.is_open:
        return Change.HIDE if is_lying else Change.NONE
    return Change.LAY_DOWN if is_renewed or not is_lying else Change.NONE


def wait_after_take(respawn_minutes: float, variance: float, rng: Random) -> timedelta:
    return roll_delay(respawn_minutes, variance, rng)


def wait_to_evolve(minutes: float, variance: float, rng: Random) -> timedelta:
    """Counted from when the item was laid down, or became what it is."""
    return roll_delay(minutes, variance, rng)


def find_loops(becomes: Mapping[Key, Key]) -> list[list[Key]]:
    """Each loop among the evolution rules, as the items on it."""
    loops, done = [], set()
    for item in becomes:
        path: dict[Key, int] = {}
        while item in becomes and item not in done:
            done.add(item)
            path[item] = len(path)
            item = becomes[item]
        if item in path:
            loops.append(list(path)[path[item] :])
    return loops


def is_inside(center: Place, radius: float, fix: Fix) -> bool:
    return distance(center, fix.place) <= radius + min(fix.accuracy, MAX_REACH_ALLOWANCE)


def is_near(center: Place, radius: float, fix: Fix) -> bool:
    """Whether this fix, however poor, renews a stay."""
    allowance = min(max(fix.accuracy, belief.WANDER_METERS), WORST_USABLE_ACCURACY)
    return distance(center, fix.place) <= radius + allowance


def has_left(center: Place, radius: float, fix: Fix) -> bool:
    """Whether this one fix is outside by the margin. It takes more than one to be shown out."""
    return belief.is_outside(distance(center, fix.place) - radius, fix)


def has_walked_out(center: Place, radius: float, track: belief.Track) -> bool:
    return belief.has_left(track, lambda place: distance(center, place) - radius)


class SpawnKey(NamedTuple):
    room: int
    id: int


@dataclass(frozen=True)
class SpawnDefinition:
    item: int
    x: float
    y: float
    respawn: float
    variance: float = 0
    start_hour: int | None = None
    end_hour: int | None = None
    # An older server's runtime state, which applies only when the spawn is first created.
    lies_as: int | None = field(default=None, compare=False)
    due_in_minutes: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class RuleDefinition:
    to: int
    minutes: float
    variance: float = 0


@dataclass
class Config:
    source: str = field(compare=False)
    item_names: dict[int, str] = field(default_factory=dict)
    # Each room's name; None from a format that has no names.
    rooms: dict[int, str | None] = field(default_factory=dict)
    spawns: dict[SpawnKey, SpawnDefinition] = field(default_factory=dict)
    rules: dict[int, RuleDefinition] = field(default_factory=dict)
