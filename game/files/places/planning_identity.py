"""Recognises a place or an outline that was seen before, to 10 cm."""

import math
from collections.abc import Hashable, Iterator
from itertools import product
from typing import Generic, TypeVar

import shapely
from shapely.geometry import shape

from world.geo.geometry import Place, Vector, to_vector
from world.geo.ground import GeoJson, Plane, first_corner

Value = TypeVar("Value")

SAME_METERS = 0.1


class PlaceIndex(Generic[Value]):
    """A grid of one-metre cubes. A search looks into every cube in reach, so their edges split nothing."""

    def __init__(self, reach: float = SAME_METERS) -> None:
        self._reach = reach
        self._cells: dict[tuple[Hashable, ...], list[tuple[Vector, Value]]] = {}

    def add(self, kind: Hashable, place: Place, value: Value) -> None:
        vector = to_vector(place)
        self._cells.setdefault((kind, *map(math.floor, vector)), []).append((vector, value))

    def near(self, kind: Hashable, place: Place) -> Iterator[Value]:
        vector = to_vector(place)
        spans = ({math.floor(axis - self._reach), math.floor(axis + self._reach)} for axis in vector)
        for cell in product(*spans):
            for other, value in self._cells.get((kind, *cell), ()):
                if math.dist(vector, other) <= self._reach:
                    yield value


class OutlineIndex:
    """An outline is the same from whichever corner it starts, and whichever way it runs."""

    def __init__(self) -> None:
        self._by_corner: PlaceIndex[GeoJson] = PlaceIndex(2 * SAME_METERS)

    def add(self, kind: str, geometry: GeoJson) -> None:
        self._by_corner.add(kind, _south_west(geometry), geometry)

    def has(self, kind: str, geometry: GeoJson) -> bool:
        return any(_same(geometry, other) for other in self._by_corner.near(kind, _south_west(geometry)))


def _south_west(geometry: GeoJson) -> Place:
    west, south, _east, _north = shape(geometry).bounds
    return Place(south, west)


def _same(one: GeoJson, other: GeoJson) -> bool:
    plane = Plane(first_corner(one))
    a, b = (plane.flatten(geometry).normalize() for geometry in (one, other))
    # The second test allows for extra corners along an edge, but is quadratic.
    return bool(a.equals_exact(b, SAME_METERS) or shapely.hausdorff_distance(a, b) <= SAME_METERS)
