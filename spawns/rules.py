"""The rules of NPCs as pure functions, given a random source."""

from random import Random

RESPAWN_SECONDS = (1, 7 * 24 * 3600)
JITTER_SECONDS = (0, RESPAWN_SECONDS[1])
SIGHT_METERS = 200
CODE_LENGTH = 6


def respawn_delay(respawn_seconds: float, jitter_seconds: float, rng: Random) -> float:
    return max(respawn_seconds + rng.uniform(-jitter_seconds, jitter_seconds), 1)


def after_blow(hit_points: int, damage: int) -> int:
    return max(hit_points - damage, 0)
