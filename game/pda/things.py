"""Tells every viewer of changes on the board, working out once what is the same for most of them."""

import math
from collections import defaultdict

from game.pda.board import DETECTOR_METERS, Board
from game.pda.viewer import Viewer
from game.pda.wire import marker_change
from world.things import Thing, ThingKey

Change = tuple[Thing | None, Thing | None]


def apply_things(
    board: Board, viewers: list[Viewer], things: dict[ThingKey, Thing | None]
) -> dict[Viewer, list[str]]:
    changes = [(old, new) for key, new in things.items() if (old := board.things.get(key)) != new]
    for key, new in things.items():
        board.put(key, new)
    if not (changes and viewers):
        return {}
    from_afar = [marker_change(old.far if old else None, new.far if new else None) for old, new in changes]
    told = dict.fromkeys(viewers, _as_one(from_afar))

    nearby = _changes_near(viewers, changes)
    for viewer in {*nearby, *(viewer for viewer in viewers if viewer.wanted is not None)}:
        own = from_afar.copy()
        was_close, old_signal = viewer.close, viewer.signal
        if viewer in nearby:
            viewer.look_around(board)
        for index in nearby[viewer] if viewer.wanted is None else range(len(changes)):
            old, new = changes[index]
            own[index] = marker_change(viewer.marker_for(old, was_close), viewer.marker_for(new))
        told[viewer] = _as_one(own) + viewer.signal_change(old_signal)
    return told


def _as_one(messages: list[list[str]]) -> list[str]:
    """Joined as they will be in the frame, so that a thousand viewers share one string."""
    joined = ",".join([text for group in messages for text in group])
    return [joined] if joined else []


def _changes_near(viewers: list[Viewer], changes: list[Change]) -> dict[Viewer, set[int]]:
    placed = [(viewer.vector, viewer) for viewer in viewers if viewer.vector]
    nearby: dict[Viewer, set[int]] = defaultdict(set)
    for index, change in enumerate(changes):
        for there, limit in {
            (one.vector, one.sight_meters or DETECTOR_METERS) for one in change if one and one.vector
        }:
            for viewer in [viewer for here, viewer in placed if math.dist(here, there) <= limit]:
                nearby[viewer].add(index)
    return nearby
