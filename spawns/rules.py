"""The rules of NPCs as pure functions, given the time and a random source."""

from datetime import datetime
from random import Random

from world.rules.timetables import Timetable

RESPAWN_SECONDS = (1, 7 * 24 * 3600)
JITTER_SECONDS = (0, RESPAWN_SECONDS[1])
SIGHT_METERS = 200
CODE_LENGTH = 6


def respawn_delay(respawn_seconds: float, jitter_seconds: float, rng: Random) -> float:
    return max(respawn_seconds + rng.uniform(-jitter_seconds, jitter_seconds), 1)


def wait_after_death(
    now: datetime, timetable: Timetable, respawn_seconds: float, jitter_seconds: float, rng: Random
) -> float:
    """Seconds until the timer runs out; the next NPC comes at the timetable's `next_open` from then."""
    return respawn_delay(timetable.delay_seconds(now, respawn_seconds), jitter_seconds, rng)


def after_blow(hit_points: int, damage: int) -> int:
    return max(hit_points - damage, 0)


def blows_to_kill(hit_points: int, damage: int) -> int:
    blows = 0
    while hit_points > 0:
        hit_points, blows = after_blow(hit_points, damage), blows + 1
    return blows
