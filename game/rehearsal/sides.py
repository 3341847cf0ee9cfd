"""Shares the simulated players out among the teams."""

from collections import Counter
from collections.abc import Sequence

from world.rehearsal.script import Side


def deal(sides: Sequence[Side], players: int) -> list[Side]:
    """Each player's side: one to every team first, then in proportion to the members that they have now."""
    dealt = list(sides[:players])
    sizes = Counter(dealt)
    while len(dealt) < players:
        side = max(sides, key=lambda one: max(one.members, 1) / (sizes[one] + 0.5))
        sizes[side] += 1
        dealt.append(side)
    return dealt
