"""Finds what is near a place without going through all that there is."""

from collections.abc import Hashable
from math import dist
from typing import Generic, TypeVar

from world.geo.geometry import Vector

Key = TypeVar("Key", bound=Hashable)
# More squares than there are across the earth, so that a square's two numbers fit into one.
ROW = 2**24


class Grid(Generic[Key]):
    """Squares on two of the three earth-centred axes. A search is quickest with a radius of about one."""

    def __init__(self, square_meters: float) -> None:
        self._size = square_meters
        self._squares: dict[int, dict[Key, Vector]] = {}
        self._square_of: dict[Key, int] = {}
        self._axes = (0, 1)

    def put(self, key: Key, vector: Vector | None) -> None:
        """With None, takes it out."""
        if (old := self._square_of.pop(key, None)) is not None:
            del self._squares[old][key]
            if not self._squares[old]:
                del self._squares[old]
        if vector:
            if not self._squares:
                # Any two axes find the same. These lie flattest on the ground here.
                first, second, _upright = sorted(range(3), key=lambda axis: abs(vector[axis]))
                self._axes = first, second
            size, (first, second) = self._size, self._axes
            square = self._square_of[key] = int(vector[first] // size) * ROW + int(vector[second] // size)
            self._squares.setdefault(square, {})[key] = vector

    def within(self, here: Vector, meters: float) -> dict[Key, float]:
        """Each with its distance."""
        found: dict[Key, float] = {}
        if not (squares := self._squares):
            return found
        size, x, y = self._size, here[self._axes[0]], here[self._axes[1]]
        columns = range(int((y - meters) // size), int((y + meters) // size) + 1)
        for row in range(int((x - meters) // size) * ROW, int((x + meters) // size) * ROW + 1, ROW):
            for column in columns:
                if square := squares.get(row + column):
                    for key, there in square.items():
                        if (apart := dist(here, there)) <= meters:
                            found[key] = apart
        return found
