"""The rules of artifacts as pure functions, given the time and a random source."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from random import Random
from typing import Any, TypeVar

from django.conf import settings

from world.engine.timetables import ALWAYS, Timetable
from world.geo.geometry import Place, random_place
from world.geo.ground import Ground

DEFAULTS: dict[str, Any] = settings.ARTIFACT_RESPAWN_DEFAULTS
DELAY_MINUTES = (DEFAULTS["min_delay_minutes"], DEFAULTS["max_delay_minutes"])
RADIUS_METERS = (DEFAULTS["min_radius_meters"], DEFAULTS["max_radius_meters"])

Member = TypeVar("Member")

ANYWHERE = Ground()

CIRCLE_METERS = 50
# Both count from the moment when the hold would have ended.
CLAIM_GRACE = timedelta(seconds=30)
LATE_FINISH = timedelta(minutes=5)


def respawn_position(
    origin: Place,
    radius_meters: float,
    rng: Random,
    ground: Ground = ANYWHERE,
    zones: Mapping[str, int] | None = None,
) -> Place:
    """In one of the zones if any is usable, else around the origin."""
    in_zone = ground.draw_in_zones(zones or {}, rng)
    return in_zone or ground.draw_around(origin, min(radius_meters, RADIUS_METERS[1]), rng)


def circle_center(place: Place, rng: Random) -> Place:
    """Never on the artifact, and never so far off that it lies on the rim."""
    return random_place(place, CIRCLE_METERS - 5, rng, inner_radius=10)


def has_ended(expires_at: datetime | None, moment: datetime) -> bool:
    return expires_at is not None and moment >= expires_at


def respawn_time(
    picked_up_at: datetime, delay_minutes: float, expires_at: datetime | None, timetable: Timetable = ALWAYS
) -> datetime | None:
    """When the timer runs out; the artifact is back at the timetable's `next_open` from then.

    None if that would be at or after its end.
    """
    due_at = picked_up_at + timedelta(seconds=timetable.delay_seconds(picked_up_at, delay_minutes * 60))
    return None if has_ended(expires_at, timetable.next_open(due_at)) else due_at


def is_within_limit(pickup_count: int, max_respawns: int | None) -> bool:
    """Whether an artifact that has been picked up this often may come back."""
    return max_respawns is None or pickup_count <= max_respawns


def refill_pool(
    waiting: Sequence[Member], just_back: Collection[Member], free: int, rng: Random
) -> list[Member]:
    """Which waiting members fill a pool's free turns. Those just back come last, against camping.

    A member holds its turn while it is on the field and while its respawn timer runs.
    """
    return sorted(rng.sample(waiting, len(waiting)), key=lambda member: member in just_back)[: max(free, 0)]


def default_start(now: datetime, event_start: datetime | None) -> datetime:
    """GMs prepare days ahead, so what they place waits for the event."""
    return max(now, event_start or now)


def preset_of(delay_minutes: int, radius_meters: int) -> str | None:
    numbers = {"delay_minutes": delay_minutes, "radius_meters": radius_meters}
    return next((name for name, preset in DEFAULTS["presets"].items() if preset == numbers), None)
