"""Which marker a player is given for a thing. Every position that reaches a player passes through here."""

import math
from collections.abc import Set
from typing import NamedTuple
from uuid import UUID

from game.pda.board import Board
from world.engine.things import Marker, Thing, ThingKey
from world.geo.cells import Cell
from world.geo.fixes import Fix
from world.geo.geometry import Vector


class Range(NamedTuple):
    """The game's `marker_range_meters` around a player. One whose position is unknown sees no circle."""

    meters: int
    center: Vector | None

    def reaches(self, circle: Marker) -> bool:
        # To the circle and not its spot, which the moment of appearing would otherwise give away.
        return self.center is not None and math.dist(self.center, circle.vector) <= self.meters


def uncovered(board: Board, fix: Fix, meters: int) -> set[ThingKey]:
    """The hidden anomalies that a detector of this range brings close. A poor fix shows none."""
    if not (meters and fix.is_usable):
        return set()
    concealed = board.concealed.items()
    return {key for key, one in concealed if one.meters_from and one.meters_from(fix.place) <= meters}


class Sight(NamedTuple):
    team: str
    # The hidden things that they may see, by target. None: all.
    wanted: frozenset[UUID] | None = None
    close: Set[ThingKey] = frozenset()
    range: Range | None = None
    # Where they are given circles. None: everywhere.
    cells: frozenset[Cell] | None = None

    def may_see(self, thing: Thing) -> bool:
        if thing.teams and self.team not in thing.teams:
            return False
        return self.wanted is None or thing.sight_meters is not None or thing.target_id in self.wanted

    def hears_of(self, thing: Thing) -> bool:
        """Whether a notice may tell of it."""
        return self.from_afar(thing) is not None if self.range and thing.circle else self.may_see(thing)

    def marker_for(self, thing: Thing | None) -> Marker | None:
        if thing and thing.key in self.close:
            return thing.near if self.may_see(thing) else None
        return self.from_afar(thing)

    def from_afar(self, thing: Thing | None) -> Marker | None:
        if thing is None or (far := thing.far) is None or not self.may_see(thing):
            return None
        if thing.sight_meters is not None:
            return far
        if self.cells is not None and far.cell not in self.cells:
            return None
        return far if self.range is None or self.range.reaches(far) else None

    def circles_by_tag(self, board: Board) -> dict[str, str]:
        if self.wanted is None and self.range is None:
            return board.circles_by_tag(self.team, self.cells)
        circles = filter(None, map(self.from_afar, board.circles_in(self.cells)))
        return {circle.tag: circle.json_of_circle for circle in circles}
