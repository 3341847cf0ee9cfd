"""Everything on one game's field, in memory, so that a fix costs no query."""

from collections import Counter, defaultdict
from uuid import UUID

from game.pda.grid import Grid
from world.engine.things import Thing, ThingKey
from world.geo.geometry import Vector

# No detector reaches further: a game's own detection is at most 100 m, and a poor fix adds 15.
DETECTOR_METERS = 115

# An audience: all who may know of the same things. It is a team's id, as in `Thing.teams`, or this.
# What is filed under it is for the members of every team as well.
NO_TEAM = ""


class Board:
    def __init__(self) -> None:
        self.things: dict[ThingKey, Thing] = {}
        # The encoded markers, of which a snapshot mostly consists. Like the counts below, by audience.
        self._from_afar: dict[str, dict[ThingKey, str]] = defaultdict(dict)
        # What is for some teams only.
        self.restricted: set[ThingKey] = set()
        # What only a detector finds.
        self.hidden = Grid[ThingKey](64)
        self._by_sight: dict[float, Grid[ThingKey]] = {}
        self._present: dict[str, Counter[UUID]] = defaultdict(Counter)
        self._away: dict[str, Counter[UUID]] = defaultdict(Counter)

    def put(self, key: ThingKey, thing: Thing | None) -> None:
        if old := self.things.pop(key, None):
            self._grid_of(old).put(key, None)
            self.restricted.discard(key)
            for team in old.teams or (NO_TEAM,):
                (self._present if old.vector else self._away)[team][old.target_id] -= 1
                self._from_afar[team].pop(key, None)
        if thing:
            self.things[key] = thing
            self._grid_of(thing).put(key, thing.vector)
            if thing.teams:
                self.restricted.add(key)
            for team in thing.teams or (NO_TEAM,):
                (self._present if thing.vector else self._away)[team][thing.target_id] += 1
                if thing.far:
                    self._from_afar[team][key] = thing.far.json

    def from_afar(self, team: str) -> dict[ThingKey, str]:
        common = self._from_afar[NO_TEAM]
        return common | self._from_afar[team] if team else common

    def in_sight(self, vector: Vector) -> set[ThingKey]:
        return {key for meters, grid in self._by_sight.items() for key in grid.within(vector, meters)}

    def respawning_targets(self, team: str) -> frozenset[UUID]:
        """The quest targets of which none is on the field for this team, and at least one will be back."""
        common, own = self._present[NO_TEAM], self._present[team]
        away = self._away[NO_TEAM] + self._away[team]
        return frozenset(target for target in away if not common[target] and not own[target])

    def _grid_of(self, thing: Thing) -> Grid[ThingKey]:
        if thing.sight_meters is None:
            return self.hidden
        if thing.sight_meters not in self._by_sight:
            self._by_sight[thing.sight_meters] = Grid(thing.sight_meters)
        return self._by_sight[thing.sight_meters]
