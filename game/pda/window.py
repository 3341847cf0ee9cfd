"""One client's part of what its player may see, and how that part changes as they walk and look around."""

import math
from collections.abc import Iterable
from itertools import chain

from game.pda.board import Board
from game.pda.circle_counts import Census, Count
from game.pda.cursors import tagged
from game.pda.sight import Sight
from game.pda.viewer import Viewer
from game.pda.wire import View
from world.engine.things import Marker, Thing, message
from world.geo.cells import Box, Cell, cells_around, cells_in
from world.geo.geometry import Vector

# Further than the circle of anything that a detector notices.
AROUND_METERS = 150
# The cells around a player stay until they have come this far, or GPS at a cell's edge would flip them.
SLACK_METERS = 30
# Circles. A phone at its walking zoom shows up to 600 of 5,000 on a square of 2 km.
MOST_IN_VIEW = 800

NOWHERE: frozenset[Cell] = frozenset()
UNCOUNTED = Count("")


class Window:
    """One that is not `partial` is sent all that its player may see, and no tags: it has sent no hello."""

    def __init__(self, viewer: Viewer, *, partial: bool = False, box: Box | None = None) -> None:
        self.viewer, self.partial = viewer, partial
        # What its client has been told.
        self.sight = Sight(viewer.team)
        self.count, self.is_complete = UNCOUNTED, True
        self._around: frozenset[Cell] | None = NOWHERE
        self._around_of: tuple[Vector | None, float] = (None, 0)
        self.look_at(box)

    def look_at(self, box: Box | None) -> None:
        """It shows with the next `refresh`."""
        self._looked_at = cells_in(box) if box else None
        self._is_settled = False

    def view(self) -> View:
        # Under a range, cells only narrow the search: the client has all that it may see.
        cells = None if self.sight.range else self.sight.cells
        return {
            "cells": None if cells is None else sorted(cells),
            "complete": self.is_complete,
            "audience": self.count.audience,
        }

    def markers_by_tag(self, board: Board) -> dict[str, str]:
        sight = self.sight
        markers = sight.circles_by_tag(board)
        for thing in chain(board.shown_everywhere(), map(board.things.__getitem__, sight.close)):
            if thing.circle:
                markers.pop(thing.circle.tag, None)
            if marker := sight.marker_for(thing):
                markers[marker.tag] = tagged(thing, marker)
        return markers

    def encoded_markers(self, board: Board) -> Iterable[str]:
        sight = self.sight
        if sight.wanted is not None or sight.range:
            around = chain(board.shown_everywhere(), board.circles_in(sight.cells))
            things = map(
                board.things.__getitem__, dict.fromkeys([*(one.key for one in around), *sight.close])
            )
            return [marker.json for marker in map(sight.marker_for, things) if marker]
        near = {key: marker.json for key in sight.close if (marker := sight.marker_for(board.things[key]))}
        return (board.from_afar(sight.team) | near).values()

    def settle(self, census: Census) -> None:
        """Takes in where its player is now and what they may see, and tells nothing."""
        viewer, cells = self.viewer, self.sight.cells
        count = census.of(viewer.team, viewer.wanted) if self.partial and not viewer.range else UNCOUNTED
        if viewer.range:
            self._follow_player(viewer.range.meters)
            self.is_complete, cells = True, self._around
        elif count.is_small:
            self.is_complete, cells = True, None
        elif self._follow_player(AROUND_METERS) or count is not self.count or not self._is_settled:
            looked_at = self._looked_at
            self.is_complete = (
                looked_at is not None and sum(map(count.cells.__getitem__, looked_at)) <= MOST_IN_VIEW
            )
            wanted = (self._around or NOWHERE).union(looked_at if looked_at and self.is_complete else ())
            cells = cells if cells == wanted else wanted
        self.count, self._is_settled = count, True
        self.sight = Sight(viewer.team, viewer.wanted, viewer.close, viewer.range, cells)

    def refresh(self, board: Board, census: Census) -> list[str] | None:
        """The messages that bring its client up to date with its player. None if it needs a snapshot."""
        old, counted, was_complete = self.sight, self.count, self.is_complete
        self.settle(census)
        new, messages = self.sight, []
        if self.partial:
            if counted.is_small != self.count.is_small:
                return None
            has_moved = old.cells is not new.cells and not new.range
            if has_moved or was_complete != self.is_complete or counted.audience != self.count.audience:
                messages.append(message("view", view=self.view()))
            if counted is not self.count:
                messages += self.count.since(counted.blocks)
        for thing in _differing(board, old, new):
            messages += self.change(old.marker_for(thing), new.marker_for(thing), thing)
        return messages

    def change(self, old: Marker | None, new: Marker | None, thing: Thing | None) -> list[str]:
        """`thing` is that of the new marker."""
        if old is new or old == new:
            return []
        text = new and thing and (tagged(thing, new) if self.partial else new.json)
        if old and new and old.id == new.id:
            return [f'{{"type":"marker.update","marker":{text}}}']
        return ([old.going] if old else []) + ([f'{{"type":"marker.appear","marker":{text}}}'] if new else [])

    def _follow_player(self, meters: float) -> bool:
        """Whether the cells around them have been chosen anew."""
        here, (there, old_meters) = self.viewer.vector, self._around_of
        if meters == old_meters and (
            math.dist(here, there) <= SLACK_METERS if here and there else here is there
        ):
            return False
        seen = self.viewer.sighting
        self._around = cells_around(seen.fix.place, meters + SLACK_METERS) if seen else NOWHERE
        self._around_of = here, meters
        return True


def _differing(board: Board, old: Sight, new: Sight) -> Iterable[Thing]:
    """Each thing, once, that may look different."""
    if (old.team, old.wanted) != (new.team, new.wanted):
        return board.things.values()
    circles: Iterable[Thing] = ()
    if old.cells is None or new.cells is None:
        if old.cells is not new.cells or old.range != new.range:
            circles = board.circles_in(None)
    elif old.range != new.range:
        circles = board.circles_in(old.cells | new.cells)
    elif old.cells is not new.cells:
        circles = board.circles_in(old.cells ^ new.cells)
    keys = old.close ^ new.close
    return chain(filter(None, map(board.things.get, keys)), (one for one in circles if one.key not in keys))
