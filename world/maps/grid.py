"""The web's grid of map tiles: Mercator, with rows counted from the north."""

import math
from typing import NamedTuple

TILE_PIXELS = 256
DEEPEST_ZOOM = 24
MAX_LATITUDE = 85.0511


class Box(NamedTuple):
    """The outermost tiles at the deepest zoom. A shift gives those of any other."""

    west: int
    north: int
    east: int
    south: int


WORLD = Box(0, 0, 2**DEEPEST_ZOOM - 1, 2**DEEPEST_ZOOM - 1)


def project(latitude: float, longitude: float) -> tuple[float, float]:
    """As parts of the world's width and height."""
    angle = math.radians(max(-MAX_LATITUDE, min(MAX_LATITUDE, latitude)))
    return longitude / 360 + 0.5, 0.5 - math.asinh(math.tan(angle)) / math.tau


def corner_of(zoom: int, x: int, y: int) -> list[float]:
    """The latitude and longitude of a tile's top left."""
    return [math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y / 2**zoom)))), 360 * x / 2**zoom - 180]


def box_around(west: float, south: float, east: float, north: float, margin_meters: float) -> Box:
    margin = margin_meters / (40_075_000 * max(math.cos(math.radians(north)), 0.05))
    (left, top), (right, bottom) = project(north, west), project(south, east)
    sides = (left - margin, top - margin, right + margin, bottom + margin)
    return Box(*(max(0, min(WORLD.east, int(side * 2**DEEPEST_ZOOM))) for side in sides))
