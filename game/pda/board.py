"""Everything on one game's field, in memory, so that a fix costs no query."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from uuid import UUID

from game.pda.grid import Grid
from world.engine.things import Thing, ThingKey
from world.geo.cells import Cell
from world.geo.geometry import Vector

# No detector reaches further: detection is at most 100 m, with any item, and a poor fix adds 15.
DETECTOR_METERS = 115

# An audience: all who may know of the same things. It is a team's id, as in `Thing.teams`, or this.
# What is filed under it is for the members of every team as well.
NO_TEAM = ""

# A thing as it was, and as it is.
Change = tuple[Thing | None, Thing | None]


class Board:
    def __init__(self) -> None:
        self.things: dict[ThingKey, Thing] = {}
        # The encoded markers, of which a snapshot mostly consists. Like the counts below, by audience.
        self._from_afar: dict[str, dict[ThingKey, str]] = defaultdict(dict)
        # What shows from afar: circles by their cell, and all else under None.
        self._shown: dict[Cell | None, dict[ThingKey, Thing]] = {}
        # The circles as a client is sent them: by cell, audience and tag. Made when first asked for.
        self._tagged: dict[Cell | None, dict[str, dict[str, str]]] = {}
        # What is for some teams only.
        self.restricted: set[ThingKey] = set()
        # What only a detector finds.
        self.hidden = Grid[ThingKey](32)
        # What only an item's detector shows. It is in no grid and in no count.
        self.concealed: dict[ThingKey, Thing] = {}
        self._by_sight: dict[float, Grid[ThingKey]] = {}
        self._present: dict[str, Counter[UUID]] = defaultdict(Counter)
        self._away: dict[str, Counter[UUID]] = defaultdict(Counter)

    def update(self, things: dict[ThingKey, Thing | None]) -> dict[ThingKey, Change]:
        changes = {key: (old, new) for key, new in things.items() if (old := self.things.get(key)) != new}
        for key, (_old, new) in changes.items():
            self._put(key, new)
        return changes

    def _put(self, key: ThingKey, thing: Thing | None) -> None:
        old = self.things.pop(key, None)
        if old and not self.concealed.pop(key, None):
            self._grid_of(old).put(key, None)
            self.restricted.discard(key)
            if old.far:
                self._tagged.pop(cell_of(old), None)
                del self._shown[cell_of(old)][key]
                if not self._shown[cell_of(old)]:
                    del self._shown[cell_of(old)]
            for team in old.teams or (NO_TEAM,):
                (self._present if old.vector else self._away)[team][old.target_id] -= 1
                self._from_afar[team].pop(key, None)
        if thing and thing.meters_from:
            self.things[key] = self.concealed[key] = thing
        elif thing:
            self.things[key] = thing
            self._grid_of(thing).put(key, thing.vector)
            if thing.far:
                self._tagged.pop(cell_of(thing), None)
                self._shown.setdefault(cell_of(thing), {})[key] = thing
            if thing.teams:
                self.restricted.add(key)
            for team in thing.teams or (NO_TEAM,):
                (self._present if thing.vector else self._away)[team][thing.target_id] += 1
                if thing.far:
                    self._from_afar[team][key] = thing.far.json

    def circles_by_tag(self, team: str, cells: Iterable[Cell] | None) -> dict[str, str]:
        """With None, everywhere."""
        circles: dict[str, str] = {}
        for cell in filter(None, self._shown) if cells is None else filter(self._shown.__contains__, cells):
            known = self._tagged.setdefault(cell, {})
            if team not in known:
                open_to = (one for one in self._shown[cell].values() if not one.teams or team in one.teams)
                known[team] = {one.far.tag: one.far.json_of_circle for one in open_to if one.far}
            circles |= known[team]
        return circles

    def from_afar(self, team: str) -> dict[ThingKey, str]:
        common = self._from_afar[NO_TEAM]
        return common | self._from_afar[team] if team else common

    def circles_in(self, cells: Iterable[Cell] | None) -> Iterator[Thing]:
        """With None, everywhere."""
        for cell in filter(None, self._shown) if cells is None else cells:
            if cell in self._shown:
                yield from self._shown[cell].values()

    def shown_everywhere(self) -> Iterable[Thing]:
        return self._shown.get(None, {}).values()

    def size(self, team: str, wanted: frozenset[UUID] | None) -> int:
        """How many things these players may come to see. Pickups and respawns leave it as it is."""
        tallies = (one[audience] for one in (self._present, self._away) for audience in {NO_TEAM, team})
        return sum(
            count
            for tally in tallies
            for target, count in tally.items()
            if wanted is None or target in wanted
        )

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


def cell_of(thing: Thing) -> Cell | None:
    return circle.cell if (circle := thing.circle) else None
