"""Everything on one game's field, in memory, so that a fix costs no query."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from uuid import UUID

from world.geometry import Vector
from world.things import Thing, ThingKey

# No range in the rules is longer, so whatever matters to a player is in the cells around theirs.
CELL_METERS = 200

Cell = tuple[int, ...]


class Board:
    def __init__(self, things: Iterable[Thing] = ()) -> None:
        self.things: dict[ThingKey, Thing] = {}
        self._cells: dict[Cell, dict[ThingKey, Vector]] = defaultdict(dict)
        self._present: Counter[UUID] = Counter()
        self._away: Counter[UUID] = Counter()
        for thing in things:
            self.put(thing.key, thing)

    def put(self, key: ThingKey, thing: Thing | None) -> None:
        if old := self.things.pop(key, None):
            (self._present if old.vector else self._away)[old.target_id] -= 1
            if old.vector:
                del self._cells[_cell(old.vector)][key]
        if thing:
            self.things[key] = thing
            (self._present if thing.vector else self._away)[thing.target_id] += 1
            if thing.vector:
                self._cells[_cell(thing.vector)][key] = thing.vector

    def around(self, vector: Vector) -> Iterator[tuple[Thing, float]]:
        """What lies within `CELL_METERS`, with its distance."""
        for cell in product(*((index - 1, index, index + 1) for index in _cell(vector))):
            if found := self._cells.get(cell):
                for key, other in found.items():
                    if (meters := math.dist(vector, other)) <= CELL_METERS:
                        yield self.things[key], meters

    def respawning_targets(self) -> frozenset[UUID]:
        """The quest targets of which none is on the field and at least one will be back."""
        return frozenset(target for target in +self._away if not self._present[target])


def _cell(vector: Vector) -> Cell:
    return tuple(int(axis // CELL_METERS) for axis in vector)
