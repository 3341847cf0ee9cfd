"""Everything on one game's field, in memory, so that a fix costs no query."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

import numpy as np

from world.geometry import Vector
from world.things import Thing, ThingKey

# No detector reaches further: a game's own detection is at most 100 m, and a poor fix adds 15.
DETECTOR_METERS = 115


class Board:
    def __init__(self) -> None:
        self.things: dict[ThingKey, Thing] = {}
        # The encoded markers that everyone is given, of which a snapshot mostly consists.
        self.from_afar: dict[ThingKey, str] = {}
        self._present: Counter[UUID] = Counter()
        self._away: Counter[UUID] = Counter()
        # Each placed thing is a column: x, y, z and its squared range. Going through 5,000 this way
        # takes a tenth of the time that a grid of Python objects does.
        self._table = np.empty((4, 64))
        self._placed: list[Thing] = []
        self._columns: dict[ThingKey, int] = {}

    def put(self, key: ThingKey, thing: Thing | None) -> None:
        self.from_afar.pop(key, None)
        if old := self.things.pop(key, None):
            (self._present if old.vector else self._away)[old.target_id] -= 1
            if old.vector:
                self._lift(key)
        if thing:
            self.things[key] = thing
            (self._present if thing.vector else self._away)[thing.target_id] += 1
            if thing.vector:
                self._place(thing, thing.vector)
            if thing.far:
                self.from_afar[key] = thing.far.json

    def around(self, vector: Vector) -> Iterator[tuple[Thing, float]]:
        """What could be seen or detected from there, with its distance."""
        x, y, z, limit = self._table[:, : len(self._placed)]
        squared = (x - vector[0]) ** 2 + (y - vector[1]) ** 2 + (z - vector[2]) ** 2
        columns = (squared <= limit).nonzero()[0]
        return zip(
            map(self._placed.__getitem__, columns.tolist()), np.sqrt(squared[columns]).tolist(), strict=True
        )

    def respawning_targets(self) -> frozenset[UUID]:
        """The quest targets of which none is on the field and at least one will be back."""
        return frozenset(target for target in +self._away if not self._present[target])

    def _place(self, thing: Thing, vector: Vector) -> None:
        column = self._columns[thing.key] = len(self._placed)
        if column == self._table.shape[1]:
            self._table = np.hstack([self._table, self._table])
        self._table[:, column] = (*vector, (thing.sight_meters or DETECTOR_METERS) ** 2)
        self._placed.append(thing)

    def _lift(self, key: ThingKey) -> None:
        column, last = self._columns.pop(key), self._placed.pop()
        if last.key != key:
            self._placed[column], self._columns[last.key] = last, column
            self._table[:, column] = self._table[:, len(self._placed)]
