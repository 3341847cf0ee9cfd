"""Tells every viewer of changes on the board, working out once what is the same for most of them."""

from collections import defaultdict
from collections.abc import Iterable

from game.pda.board import DETECTOR_METERS, Board
from game.pda.grid import Grid
from game.pda.outbox import Outbox
from game.pda.viewer import Viewer
from game.pda.wire import marker_change
from world.engine.things import Thing, ThingKey

Change = tuple[Thing | None, Thing | None]


def apply_things(
    board: Board, things: dict[ThingKey, Thing | None], located: Grid[Viewer], gated: Iterable[Viewer]
) -> Outbox:
    """`gated` are the viewers who are shown only what their quests need."""
    changes = [(old, new) for key, new in things.items() if (old := board.things.get(key)) != new]
    for old, new in changes:
        if changed := new or old:
            board.put(changed.key, new)
    if not changes:
        return Outbox()
    from_afar = [marker_change(old.far if old else None, new.far if new else None) for old, new in changes]
    outbox = Outbox(_as_one(from_afar))

    nearby = _changes_near(located, changes)
    for viewer in {*nearby, *gated}:
        own = from_afar.copy()
        was_close, old_signal = viewer.close, viewer.signal
        if viewer in nearby:
            viewer.look_around(board)
        for index in nearby[viewer] if viewer.wanted is None else range(len(changes)):
            old, new = changes[index]
            own[index] = marker_change(viewer.marker_for(old, was_close), viewer.marker_for(new))
        outbox[viewer] = _as_one(own) + viewer.signal_change(old_signal)
    return outbox


def _as_one(messages: list[list[str]]) -> list[str]:
    """Joined as they will be in the frame, so that a thousand viewers share one string."""
    joined = ",".join([text for group in messages for text in group])
    return [joined] if joined else []


def _changes_near(located: Grid[Viewer], changes: list[Change]) -> dict[Viewer, set[int]]:
    nearby: dict[Viewer, set[int]] = defaultdict(set)
    for index, change in enumerate(changes):
        for there, limit in {
            (one.vector, one.sight_meters or DETECTOR_METERS) for one in change if one and one.vector
        }:
            for viewer in located.within(there, limit):
                nearby[viewer].add(index)
    return nearby
