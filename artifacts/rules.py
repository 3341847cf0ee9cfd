"""The rules of artifacts as pure functions, given the time and a random source."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime, timedelta
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.geo.geometry import Place, random_place
from world.geo.ground import ANYWHERE, Ground
from world.rules import weights
from world.rules.timetables import ALWAYS, Timetable

DEFAULTS: dict[str, Any] = settings.ARTIFACT_RESPAWN_DEFAULTS
DELAY_MINUTES = (DEFAULTS["min_delay_minutes"], DEFAULTS["max_delay_minutes"])
RADIUS_METERS = (DEFAULTS["min_radius_meters"], DEFAULTS["max_radius_meters"])


class State(models.TextChoices):
    SCHEDULED = "scheduled", _("Scheduled")
    HIDDEN = "hidden", _("On the field")
    EXTRACTING = "extracting", _("Extracting")
    RESPAWNING = "respawning", _("Respawning")
    POOLED = "pooled", _("Waiting in its pool")
    DORMANT = "dormant", _("Outside its phase")
    EXTRACTED = "extracted", _("Extracted")
    EXPIRED = "expired", _("Expired")


ON_FIELD = (State.HIDDEN, State.EXTRACTING)
HOLDS_A_TURN = (*ON_FIELD, State.RESPAWNING)


class HasState(Protocol):
    @property
    def state(self) -> str: ...


Member = TypeVar("Member")
PoolMember = TypeVar("PoolMember", bound=HasState)


CIRCLE_METERS = 50
# Both count from the moment when the hold would have ended.
CLAIM_GRACE = timedelta(seconds=30)
LATE_FINISH = timedelta(minutes=5)
# A phone says how long ago something happened, so its time is off by as long as its request took.
APPEARANCE_SLACK = timedelta(seconds=3)
HOLD_SLACK_SECONDS = 0.5


def least_gap(hold_seconds: int) -> timedelta:
    """Between a late pickup and any other of the same player."""
    return timedelta(seconds=max(hold_seconds - HOLD_SLACK_SECONDS, 0))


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


class AfterPickup(NamedTuple):
    state: str
    # When its timer runs out, at a new position. None if it is gone for good.
    due_at: datetime | None = None


def after_pickup(
    now: datetime,
    *,
    pickup_count: int,
    respawn_enabled: bool,
    max_respawns: int | None,
    delay_minutes: float,
    expires_at: datetime | None,
    timetable: Timetable,
) -> AfterPickup:
    """`pickup_count` includes this one."""
    due_at = respawn_time(now, delay_minutes, expires_at, timetable)
    if respawn_enabled and due_at and is_within_limit(pickup_count, max_respawns):
        return AfterPickup(State.RESPAWNING, due_at)
    return AfterPickup(State.EXTRACTED)


def after_time(state: str, *, is_over: bool, is_due: bool, in_pool: bool) -> str:
    """`is_over`: its end has come. `is_due`: so has the start or the respawn that it waits for."""
    # A hold begun before the end may finish.
    if state in (State.EXTRACTING, State.EXTRACTED, State.EXPIRED):
        return state
    if is_over:
        return State.EXPIRED
    if state == State.POOLED or (is_due and state in (State.SCHEDULED, State.RESPAWNING)):
        return _coming_out(in_pool)
    return state


def after_emission(state: str, *, in_pool: bool) -> str | None:
    """Its state at a new position, or None if the emission leaves it alone."""
    return _coming_out(in_pool) if state in (State.HIDDEN, State.RESPAWNING, State.POOLED) else None


def _coming_out(in_pool: bool) -> str:
    return State.POOLED if in_pool else State.HIDDEN


def draw_from_pool(
    members: Sequence[PoolMember],
    cap: int,
    rng: Random,
    *,
    is_over: Callable[[PoolMember], bool],
    is_just_back: Callable[[PoolMember], bool],
) -> list[PoolMember]:
    """Which of all a pool's members appear now."""
    waiting = [one for one in members if one.state == State.POOLED and not is_over(one)]
    free = cap - sum(one.state in HOLDS_A_TURN for one in members)
    return refill_pool(waiting, set(filter(is_just_back, waiting)), free, rng)


def type_from_pool(own_type: str, pool_types: Mapping[str, int], rng: Random) -> str:
    """The id of the type that a drawn member appears as."""
    return weights.draw(pool_types, rng) if pool_types else own_type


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
