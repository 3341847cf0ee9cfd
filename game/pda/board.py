"""Everything on one game's field, in memory, so that a fix costs no query."""

from collections import Counter
from uuid import UUID

from game.pda.grid import Grid
from world.engine.things import Thing, ThingKey
from world.geo.geometry import Vector

# No detector reaches further: a game's own detection is at most 100 m, and a poor fix adds 15.
DETECTOR_METERS = 115


class Board:
    def __init__(self) -> None:
        self.things: dict[ThingKey, Thing] = {}
        # The encoded markers that everyone is given, of which a snapshot mostly consists.
        self.from_afar: dict[ThingKey, str] = {}
        # What only a detector finds.
        self.hidden = Grid[ThingKey](64)
        self._by_sight: dict[float, Grid[ThingKey]] = {}
        self._present: Counter[UUID] = Counter()
        self._away: Counter[UUID] = Counter()

    def put(self, key: ThingKey, thing: Thing | None) -> None:
        self.from_afar.pop(key, None)
        if old := self.things.pop(key, None):
            (self._present if old.vector else self._away)[old.target_id] -= 1
            self._grid_of(old).put(key, None)
        if thing:
            self.things[key] = thing
            (self._present if thing.vector else self._away)[thing.target_id] += 1
            self._grid_of(thing).put(key, thing.vector)
            if thing.far:
                self.from_afar[key] = thing.far.json

    def in_sight(self, vector: Vector) -> set[ThingKey]:
        return {key for meters, grid in self._by_sight.items() for key in grid.within(vector, meters)}

    def respawning_targets(self) -> frozenset[UUID]:
        """The quest targets of which none is on the field and at least one will be back."""
        return frozenset(target for target in +self._away if not self._present[target])

    def _grid_of(self, thing: Thing) -> Grid[ThingKey]:
        if thing.sight_meters is None:
            return self.hidden
        if thing.sight_meters not in self._by_sight:
            self._by_sight[thing.sight_meters] = Grid(thing.sight_meters)
        return self._by_sight[thing.sight_meters]
