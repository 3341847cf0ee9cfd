"""The most that artifacts could yield."""

from collections import defaultdict

from django.utils.translation import gettext as _

from artifacts.models import Artifact, Pool
from artifacts.rehearsal.set_up import SetUp, lifetime, pool_types
from world.rehearsal.script import HOUR, Script
from world.rehearsal.supply import Supplies, cycles
from world.rules.timetables import ALWAYS


def add_supply(script: Script, set_up: SetUp, found: Supplies) -> None:
    pools = {pool.pk: pool for pool in set_up.pools}
    pooled = defaultdict(list)
    for artifact in set_up.artifacts:
        if artifact.pool_id and (pool := pools.get(artifact.pool_id)):
            for target in pool_types(script, pool) or [str(artifact.defined_type_id)]:
                pooled[pool, target].append(artifact)
        else:
            found[str(artifact.defined_type_id)].add(_of_artifact(script, set_up, artifact))
    for (pool, target), members in pooled.items():
        apart = sum(_of_artifact(script, set_up, one) for one in members)
        cap = _of_pool(script, set_up, pool, members)
        found[target].add(min(apart, cap), sum(not script.usable_span(one).is_empty for one in members))
        if cap < apart:
            found[target].caveat = _("A pool holds them back, so raise its cap in proportion.")


def _of_artifact(script: Script, set_up: SetUp, artifact: Artifact) -> int:
    hold = script.game.hold_seconds
    begins, ends = script.usable_span(artifact) & lifetime(script, artifact)
    ends = min(ends, script.seconds - hold)
    if begins >= ends or not artifact.respawn_enabled:
        return int(begins < ends)
    most = cycles(script.start, artifact.timetable, (begins, ends), artifact.respawn_delay_minutes * 60, hold)
    most += sum(begins < at < ends for at in set_up.emissions)
    return most if artifact.max_respawns is None else min(most, artifact.max_respawns + 1)


def _of_pool(script: Script, set_up: SetUp, pool: Pool, members: list[Artifact]) -> int:
    """Each turn runs on the quickest timer, and a member that leaves for good hands its turn on at once."""
    hold = script.game.hold_seconds
    delays = [one.respawn_delay_minutes for one in members]
    timetable, *others = timetables = {one.timetable for one in members}
    if others:
        timetable = ALWAYS
        delays += [span.delay_minutes or 0 for one in timetables for span in one.spans]
    turn = cycles(script.start, timetable, (0, script.seconds - hold), min(delays) * 60, hold)
    return pool.max_live * (turn + len(set_up.emissions)) + sum(_may_leave(script, one) for one in members)


def _may_leave(script: Script, artifact: Artifact) -> bool:
    longest_wait = 48 * HOUR if artifact.schedule else artifact.respawn_delay_minutes * 60
    ends_soon = lifetime(script, artifact)[1] <= script.seconds + longest_wait
    return ends_soon or not artifact.respawn_enabled or artifact.max_respawns is not None
