"""How long things take a simulated player. docs/rehearsal.md states these figures."""

import math
from random import Random

from artifacts.rules import CIRCLE_METERS
from game.rehearsal.npc_spots import NpcSpot
from game.rehearsal.stage import Spot
from world.models import Game

METERS_PER_SECOND = (0.9, 1.4)
DETOUR = 1.3
# No more than this many head for one thing; the rest see the crowd and choose another.
RIVALS = 3
ROOM_SECONDS = 30
ACTOR_SECONDS = 60
DISCARD_SECONDS = 5
QUICKEST_BLOW_SECONDS = 1


def approach_seconds(game: Game, spot: Spot, meters: float, speed: float, rng: Random) -> float:
    """From setting out until the player can claim it."""
    seconds = meters * DETOUR / speed
    if spot.kind == "artifact":
        # Sweeping the circle in strips as wide as the detector sees, with luck deciding how much of it.
        sweep = math.pi * CIRCLE_METERS**2 / (2 * game.detection_radius_meters)
        return seconds + (rng.random() * sweep + min(game.detection_radius_meters, CIRCLE_METERS)) / speed
    return seconds + (ROOM_SECONDS if spot.kind == "collectible" else 0)


def work_seconds(game: Game, spot: Spot) -> float:
    """From the claim until it is the player's."""
    if isinstance(spot, NpcSpot):
        pace = max(game.attack_cooldown_seconds, QUICKEST_BLOW_SECONDS)
        return ACTOR_SECONDS if spot.row.played_by_actor else spot.blows * pace
    return game.hold_seconds if spot.kind == "artifact" else 0
