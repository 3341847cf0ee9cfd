"""Every open window of a game, filed by cell, so that a change costs only those who can see it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from game.pda.board import Board, Change, cell_of
from game.pda.circle_counts import Census
from game.pda.viewer import Viewer
from game.pda.window import Window
from world.engine.things import ThingKey
from world.geo.cells import Cell

Delivery = dict[Window, list[str]]
Changes = dict[ThingKey, Change]


class Windows:
    def __init__(self, board: Board) -> None:
        self._board = board
        self.census = Census(board)
        self._of: dict[Viewer, list[Window]] = {}
        # Those that are given circles everywhere; the others; and the others again, by cell.
        self._whole: set[Window] = set()
        self._narrow: set[Window] = set()
        self._on: dict[Cell, set[Window]] = {}

    def __iter__(self) -> Iterator[Window]:
        return iter((*self._whole, *self._narrow))

    def of(self, viewer: Viewer) -> Collection[Window]:
        return self._of.get(viewer, ())

    def open(self, window: Window) -> None:
        self._of.setdefault(window.viewer, []).append(window)
        window.settle(self.census)
        self._file(window, frozenset())

    def close(self, window: Window) -> None:
        if window in self.of(window.viewer):
            self._of[window.viewer].remove(window)
            if not self._of[window.viewer]:
                del self._of[window.viewer]
            self._whole.discard(window)
            self._narrow.discard(window)
            self._take_off(window, window.sight.cells or ())

    def refresh(self, window: Window) -> list[str] | None:
        cells = window.sight.cells
        messages = window.refresh(self._board, self.census)
        if cells is not window.sight.cells:
            self._file(window, cells or frozenset())
        return messages

    def tell(self, changes: Changes, nearby: Collection[Viewer]) -> Delivery:
        """`nearby` are close to a change, and have looked around since. Their windows then need a refresh."""
        delivery: Delivery = defaultdict(list)
        own: dict[Window, set[ThingKey]] = {}
        for viewer in nearby:
            for window in self.of(viewer):
                old = window.sight
                if keys := {key for key in (*old.close, *viewer.close) if key in changes}:
                    own[window] = keys
                    new = window.sight = old._replace(close=(old.close - keys) | (viewer.close & keys))
                    for key in keys:
                        was, now = changes[key]
                        delivery[window] += window.change(old.marker_for(was), new.marker_for(now), now)
        if seen := {key: pair for key, pair in changes.items() if any(one and one.far for one in pair)}:
            _tell_from_afar(seen, self._whole, own, delivery)
            for cell, part in _by_cell(seen) if self._narrow else ():
                _tell_from_afar(part, self._on.get(cell, ()) if cell else self._narrow, own, delivery)
        return delivery

    def _file(self, window: Window, old: frozenset[Cell]) -> None:
        new = window.sight.cells
        (self._whole if new is None else self._narrow).add(window)
        (self._narrow if new is None else self._whole).discard(window)
        self._take_off(window, old.difference(new or ()))
        for cell in new - old if new else ():
            self._on.setdefault(cell, set()).add(window)

    def _take_off(self, window: Window, cells: Iterable[Cell]) -> None:
        for cell in cells:
            self._on[cell].remove(window)
            if not self._on[cell]:
                del self._on[cell]


def _by_cell(changes: Changes) -> list[tuple[Cell | None, Changes]]:
    """What moves to another cell leaves the one, and only then comes to the other."""
    leaving: dict[Cell | None, Changes] = defaultdict(dict)
    others: dict[Cell | None, Changes] = defaultdict(dict)
    for key, (old, new) in changes.items():
        if old and old.far and new and new.far and cell_of(old) != cell_of(new):
            leaving[cell_of(old)][key], others[cell_of(new)][key] = (old, None), (None, new)
        elif shown := new if new and new.far else old:
            others[cell_of(shown)][key] = old, new
    return [*leaving.items(), *others.items()]


def _tell_from_afar(
    changes: Changes, windows: Iterable[Window], own: Mapping[Window, set[ThingKey]], delivery: Delivery
) -> None:
    """Worked out once for each audience. `own` is what a window has been told from close by instead."""
    worked_out: dict[object, tuple[dict[ThingKey, str], str]] = {}
    for window in windows:
        sight = window.sight
        audience = (sight.team, sight.wanted, sight.range, window.partial)
        if (known := worked_out.get(audience)) is None:
            texts = {
                key: ",".join(messages)
                for key, (old, new) in changes.items()
                if (messages := window.change(sight.from_afar(old), sight.from_afar(new), new))
            }
            # Joined as they will be in the frame, so that a thousand windows share one string.
            known = worked_out[audience] = texts, ",".join(texts.values())
        texts, joined = known
        if window in own:
            delivery[window] += [text for key, text in texts.items() if key not in own[window]]
        elif joined:
            delivery[window].append(joined)
