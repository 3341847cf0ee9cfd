"""Tells every viewer of changes on the board, working out once what is the same for most of them."""

from collections import defaultdict
from collections.abc import Iterable

from game.pda.board import DETECTOR_METERS, NO_TEAM, Board
from game.pda.grid import Grid
from game.pda.outbox import Outbox
from game.pda.viewer import Viewer
from game.pda.wire import marker_change
from world.engine.things import Marker, Thing, ThingKey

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
    common = _from_afar(changes, NO_TEAM)
    teams = {team for change in changes for one in change if one for team in one.teams}
    by_team = {team: _from_afar(changes, team) for team in teams}
    outbox = Outbox(_as_one(common))
    outbox.by_team = {team: _as_one(messages) for team, messages in by_team.items()}

    nearby = _changes_near(located, changes)
    for viewer in {*nearby, *gated}:
        own = by_team.get(viewer.team, common).copy()
        was_close, old_signal = viewer.close, viewer.signal
        if viewer in nearby:
            viewer.look_around(board)
        for index in nearby[viewer] if viewer.wanted is None else range(len(changes)):
            old, new = changes[index]
            own[index] = marker_change(viewer.marker_for(old, was_close), viewer.marker_for(new))
        outbox[viewer] = _as_one(own) + viewer.signal_change(old_signal)
    return outbox


def _from_afar(changes: list[Change], team: str) -> list[list[str]]:
    def far(thing: Thing | None) -> Marker | None:
        return thing.far if thing and (not thing.teams or team in thing.teams) else None

    return [marker_change(far(old), far(new)) for old, new in changes]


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
