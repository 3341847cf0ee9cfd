"""The most that the spawns could yield: nobody walks, and every roll is the luckiest."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

from artifacts.models import Artifact, Pool
from collectibles.models import Collectible
from collectibles.rules import window_at
from game.rehearsal.script import HOUR, Script
from world.engine.timetables import ALWAYS, DAY_MINUTES, Timetable


@dataclass
class Supply:
    most: int = 0
    spawns: int = 0
    capped_by_pool: bool = False

    def add(self, most: int, spawns: int = 1) -> None:
        if most:
            self.most += most
            self.spawns += spawns


def supplies(script: Script) -> defaultdict[str, Supply]:
    found: defaultdict[str, Supply] = defaultdict(Supply)
    pools = {pool.pk: pool for pool in script.pools}
    pooled = defaultdict(list)
    for artifact in script.artifacts:
        if artifact.pool_id and (pool := pools.get(artifact.pool_id)):
            for target in script.pool_types(pool) or [str(artifact.defined_type_id)]:
                pooled[pool, target].append(artifact)
        else:
            found[str(artifact.defined_type_id)].add(_of_artifact(script, artifact))
    for (pool, target), members in pooled.items():
        apart, cap = sum(_of_artifact(script, one) for one in members), _of_pool(script, pool, members)
        found[target].add(min(apart, cap), len(members))
        found[target].capped_by_pool |= cap < apart
    for point in script.points:
        most = _cycles(
            script.start,
            point.timetable,
            (0, script.seconds),
            point.respawn_seconds,
            luck=point.respawn_jitter_seconds,
        )
        for key in filter(None, (point.template_id, point.template.loot_id)):
            found[str(key)].add(most)
    for spawn in script.collectibles:
        for target, ripening in _stages(script, spawn):
            found[target].add(_of_collectible(script, spawn, ripening))
    return found


def _of_artifact(script: Script, artifact: Artifact) -> int:
    hold = script.game.hold_seconds
    begins, ends = script.lifetime(artifact)
    ends = min(ends, script.seconds - hold)
    if begins >= ends or not artifact.respawn_enabled:
        return int(begins < ends)
    most = _cycles(
        script.start, artifact.timetable, (begins, ends), artifact.respawn_delay_minutes * 60, hold
    )
    most += sum(begins < at < ends for at in script.emissions)
    return most if artifact.max_respawns is None else min(most, artifact.max_respawns + 1)


def _of_pool(script: Script, pool: Pool, members: list[Artifact]) -> int:
    """Each turn runs on the quickest timer, and a member that leaves for good hands its turn on at once."""
    hold = script.game.hold_seconds
    delays = [one.respawn_delay_minutes for one in members]
    timetable, *others = timetables = {one.timetable for one in members}
    if others:
        timetable = ALWAYS
        delays += [span.delay_minutes or 0 for one in timetables for span in one.spans]
    turn = _cycles(script.start, timetable, (0, script.seconds - hold), min(delays) * 60, hold)
    return pool.max_live * (turn + len(script.emissions)) + sum(_may_leave(script, one) for one in members)


def _may_leave(script: Script, artifact: Artifact) -> bool:
    longest_wait = 48 * HOUR if artifact.schedule else artifact.respawn_delay_minutes * 60
    ends_soon = script.lifetime(artifact)[1] <= script.seconds + longest_wait
    return ends_soon or not artifact.respawn_enabled or artifact.max_respawns is not None


@lru_cache(maxsize=1024)
def _cycles(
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


def _stages(script: Script, spawn: Collectible) -> Iterator[tuple[str, float]]:
    """Each item that it can be, and how long it must lie for that."""
    item, seconds = str(spawn.original_item_id), 0.0
    while rule := script.evolution.get(item):
        if rule.minutes or rule.variance:
            yield item, seconds
        item, seconds = str(rule.becomes_id), seconds + rule.minutes * 60
    yield item, seconds


def _of_collectible(script: Script, spawn: Collectible, ripening: float) -> int:
    cycle = max(spawn.respawn * 60 + ripening, 1)
    now, count = 0.0, 0
    while now < script.seconds:
        window = window_at(script.moment(now), script.game.zone, spawn.start_hour, spawn.end_hour)
        until = min(script.offset(window.until), script.seconds) if window.until else script.seconds
        takes = max(math.ceil((until - now - ripening) / cycle), 0) if window.is_open else 0
        count, now = count + takes, max(now + takes * cycle, until)
    return count
