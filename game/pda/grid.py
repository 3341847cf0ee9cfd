"""Finds what is near a place without going through all that there is."""

from collections.abc import Hashable
from itertools import product
from math import dist
from typing import Generic, TypeVar

from world.geo.geometry import Vector

Key = TypeVar("Key", bound=Hashable)
Cell = tuple[int, ...]


class Grid(Generic[Key]):
    """Cubes of earth-centred space. A search is quickest when its radius is about half a cube."""

    def __init__(self, cell_meters: float) -> None:
        self._size = cell_meters
        self._cells: dict[Cell, dict[Key, Vector]] = {}
        self._cell_of: dict[Key, Cell] = {}

    def put(self, key: Key, vector: Vector | None) -> None:
        """With None, takes it out."""
        if old := self._cell_of.pop(key, None):
            del self._cells[old][key]
            if not self._cells[old]:
                del self._cells[old]
        if vector:
            (x, y, z), size = vector, self._size
            cell = self._cell_of[key] = (int(x // size), int(y // size), int(z // size))
            self._cells.setdefault(cell, {})[key] = vector

    def within(self, here: Vector, meters: float) -> dict[Key, float]:
        """Each with its distance."""
        if not self._cells:
            return {}
        size = self._size
        spans = [range(int((axis - meters) // size), int((axis + meters) // size) + 1) for axis in here]
        return {
            key: apart
            for cell in filter(None, map(self._cells.get, product(*spans)))
            for key, there in cell.items()
            if (apart := dist(here, there)) <= meters
        }
