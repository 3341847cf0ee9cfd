"""The most that spawns could yield: nobody walks, and every roll is the luckiest."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

from world.rules.timetables import DAY_MINUTES, Timetable


@dataclass
class Supply:
    most: int = 0
    spawns: int = 0
    # A sentence to add to the advice, where more spawns alone would not help.
    caveat: str = ""

    def add(self, most: int, spawns: int = 1) -> None:
        if most:
            self.most += most
            self.spawns += spawns


# By target.
Supplies = defaultdict[str, Supply]


@lru_cache(maxsize=1024)
def cycles(
    start: datetime,
    timetable: Timetable,
    between: tuple[float, float],
    own_delay: float,
    hold: float = 0,
    luck: float = 0,
) -> int:
    """How often one spawn can be claimed between two times."""

    def delay(taken: float) -> float:
        return max(timetable.delay_seconds(start + timedelta(seconds=taken), own_delay) - luck, 1)

    def back(taken: float) -> float:
        return (timetable.next_open(start + timedelta(seconds=taken + delay(taken))) - start).total_seconds()

    (now, end), count = between, 0
    changes = _changes(start, timetable, end + hold)
    while now < end:
        taken = now + hold
        index = bisect_right(changes, taken)
        soonest, cycle = back(taken), hold + delay(taken)
        steady = int((min(changes[index], end) - taken) // cycle) - 1
        if steady > 0 and soonest < changes[index]:
            count, now = count + steady, now + steady * cycle
            continue
        # Leaving it until a quicker range begins may bring it back sooner.
        while changes[index] < soonest:
            soonest, index = min(soonest, back(changes[index])), index + 1
        count, now = count + 1, soonest
    return count


@lru_cache(maxsize=64)
def _changes(start: datetime, timetable: Timetable, end: float) -> list[float]:
    """When another range comes into force, and then infinity."""
    edges = {edge.hour * 60 + edge.minute for span in timetable.spans for edge in (span.start, span.end)}
    moment, found = start.replace(second=0, microsecond=0), []
    while edges and (moment - start).total_seconds() < end:
        local, before = moment.astimezone(timetable.zone), timetable.span_at(moment)
        to_edge = min((edge - local.hour * 60 - local.minute - 1) % DAY_MINUTES + 1 for edge in edges)
        # Never past a quarter hour, which is where clocks change.
        moment += timedelta(minutes=min(to_edge, 15 - moment.minute % 15))
        if timetable.span_at(moment) != before:
            found.append((moment - start).total_seconds())
    return [*found, math.inf]
