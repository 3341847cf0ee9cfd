"""How many circles lie where, for phones that are not sent them all."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from uuid import UUID

from game.pda.board import Board
from world.engine.things import message, tag_of
from world.geo.cells import Cell, place_of, row_and_column

# A field of no more things is sent whole.
MOST_SENT = 600
MOST_BLOCKS = 40
# Counts would otherwise carry every change to every phone.
ROUND = timedelta(seconds=30)


@dataclass(eq=False)
class Count:
    """Of the circles that some players may see."""

    # Changes when they may see other circles, so that a phone drops its copy of the field.
    audience: str
    is_small: bool = True
    cells: Counter[Cell] = field(default_factory=Counter)
    # By the "latitude,longitude" of their middle.
    blocks: dict[str, int] = field(default_factory=dict)
    _told: dict[int, tuple[dict[str, int], list[str]]] = field(default_factory=dict)

    def since(self, old: dict[str, int]) -> list[str]:
        if id(old) not in self._told:
            changed = {
                key: new for key in old | self.blocks if (new := self.blocks.get(key, 0)) != old.get(key)
            }
            # Holding `old` keeps its id its own.
            self._told[id(old)] = old, [message("counts", counts=changed)] if changed else []
        return self._told[id(old)][1]


class Census:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._counts: dict[tuple[str, frozenset[UUID] | None], Count] = {}
        # By teams and target: one walk over the field serves every audience.
        self._tallies: dict[tuple[frozenset[str], UUID], Counter[Cell]] | None = None
        self._taken_at: datetime | None = None
        self._changes = 0

    def starts_round(self, changes: int, now: datetime) -> bool:
        """Whether so many more changes, or the time, call for a new count."""
        self._changes += changes
        is_due = self._taken_at is None or abs(now - self._taken_at) >= ROUND
        if not (self._changes > MOST_SENT or (self._changes and is_due)):
            return False
        self._counts, self._tallies, self._taken_at, self._changes = {}, None, now, 0
        return True

    def of(self, team: str, wanted: frozenset[UUID] | None) -> Count:
        if (team, wanted) not in self._counts:
            count = Count(tag_of(repr((team, wanted and sorted(wanted)))))
            if self._board.size(team, wanted) > MOST_SENT:
                for (teams, target), cells in self._tallied().items():
                    if (not teams or team in teams) and (wanted is None or target in wanted):
                        count.cells.update(cells)
                count.is_small, count.blocks = False, _in_blocks(count.cells)
            self._counts[team, wanted] = count
        return self._counts[team, wanted]

    def _tallied(self) -> dict[tuple[frozenset[str], UUID], Counter[Cell]]:
        if self._tallies is None:
            cells: dict[tuple[frozenset[str], UUID], list[Cell]] = defaultdict(list)
            for thing in self._board.circles_in(None):
                assert thing.far
                cells[thing.teams, thing.target_id].append(thing.far.cell)
            self._tallies = {key: Counter(own) for key, own in cells.items()}
        return self._tallies


def _in_blocks(cells: Counter[Cell]) -> dict[str, int]:
    """Joins the cells four at a time until they are few."""
    side, blocks = 1, {row_and_column(cell): count for cell, count in cells.items()}
    while len(blocks) > MOST_BLOCKS:
        joined: Counter[tuple[int, int]] = Counter()
        for (row, column), count in blocks.items():
            joined[row // 2, column // 2] += count
        side, blocks = side * 2, joined
    return {
        "{:.4f},{:.4f}".format(*place_of((row + 0.5) * side, (column + 0.5) * side)): count
        for (row, column), count in blocks.items()
    }
