"""The rules of artifacts as pure functions, given the time and a random source."""

from datetime import datetime, timedelta
from random import Random
from typing import Any

from django.conf import settings

from world.geometry import Place, random_place
from world.ground import Ground

DEFAULTS: dict[str, Any] = settings.ARTIFACT_RESPAWN_DEFAULTS
DELAY_MINUTES = (DEFAULTS["min_delay_minutes"], DEFAULTS["max_delay_minutes"])
RADIUS_METERS = (DEFAULTS["min_radius_meters"], DEFAULTS["max_radius_meters"])

ANYWHERE = Ground()

CIRCLE_METERS = 50
# Both count from the moment when the hold would have ended.
CLAIM_GRACE = timedelta(seconds=30)
LATE_FINISH = timedelta(minutes=5)


def respawn_position(origin: Place, radius_meters: float, rng: Random, ground: Ground = ANYWHERE) -> Place:
    return ground.draw_around(origin, min(radius_meters, RADIUS_METERS[1]), rng)


def circle_center(place: Place, rng: Random) -> Place:
    """Never on the artifact, and never so far off that it lies on the rim."""
    return random_place(place, CIRCLE_METERS - 5, rng, inner_radius=10)


def has_ended(expires_at: datetime | None, moment: datetime) -> bool:
    return expires_at is not None and moment >= expires_at


def respawn_time(
    picked_up_at: datetime, delay_minutes: float, expires_at: datetime | None
) -> datetime | None:
    """None if the artifact would come back at or after its end."""
    back_at = picked_up_at + timedelta(minutes=delay_minutes)
    return None if has_ended(expires_at, back_at) else back_at


def default_start(now: datetime, event_start: datetime | None) -> datetime:
    """GMs prepare days ahead, so what they place waits for the event."""
    return max(now, event_start or now)


def preset_of(delay_minutes: int, radius_meters: int) -> str | None:
    numbers = {"delay_minutes": delay_minutes, "radius_meters": radius_meters}
    return next((name for name, preset in DEFAULTS["presets"].items() if preset == numbers), None)
