"""A point's two states, and the transitions that every action shares."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.utils.translation import gettext_noop

from spawns import rules
from spawns.models import Npc, SpawnPoint, State
from world.access import tokens
from world.engine.lock import Lock
from world.engine.timers import only_if_due
from world.models import Player

logger = logging.getLogger("spawns")


def settle(lock: Lock, point: SpawnPoint) -> None:
    if point.enabled and point.may_return(point.next_spawn_at, lock.now, lock.timer_now):
        spawn(lock, point)
    else:
        become(lock, point, point.live_npc(), point.next_spawn_at if point.enabled else None)


settle_if_due = only_if_due(settle)


def advance(lock: Lock, point: Any) -> Npc | None:
    """`settle` for a batch of points read with `WITH_LIVE_NPC`. The caller saves them, and the new NPCs."""
    is_clear = point.enabled and not (point.live or point.current_npc_id)
    if is_clear and point.may_return(point.next_spawn_at, lock.now, lock.timer_now):
        return _bring_to_life(lock, point)
    settle(lock, point)
    return None


def spawn(lock: Lock, point: SpawnPoint) -> bool:
    """False if the point is occupied."""
    if occupant := point.live_npc():
        logger.warning("[SPAWN] SKIPPING spawn: point=%s already has npc=%s", point.pk, occupant.pk)
        if not is_in_order(point, occupant):
            note_repair(lock, point, occupant.pk, gettext_noop("A spawn on an occupied point was skipped."))
            become(lock, point, occupant)
        return False
    if point.current_npc_id:
        note_repair(
            lock, point, point.current_npc_id, gettext_noop("A link to a dead or missing NPC was cleared.")
        )
    _bring_to_life(lock, point).save(force_insert=True)
    point.save()
    return True


def _bring_to_life(lock: Lock, point: SpawnPoint) -> Npc:
    """Saves neither."""
    hit_points = point.template.hit_points
    npc = Npc(
        point=point,
        hit_points=hit_points,
        max_hit_points=hit_points,
        code=_unused_code() if point.played_by_actor else "",
        spawned_at=lock.now,
    )
    _set_state(lock, point, npc, None)
    logger.info("[SPAWN] Spawned NPC npc=%s point=%s", npc.pk, point.pk)
    lock.emit("npc.spawned", point, npc=npc.pk)
    return npc


def give_code(npc: Npc) -> None:
    npc.code = _unused_code()
    npc.save(update_fields=["code"])


def die(lock: Lock, point: SpawnPoint, npc: Npc, killer: Player | None, **details: Any) -> None:
    logger.info("[COMBAT] NPC slain npc=%s point=%s killer=%s", npc.pk, point.pk, killer and killer.pk)
    if not is_in_order(point, npc):
        logger.warning(
            "[COMBAT] NPC death state mismatch npc=%s point=%s state=%s", npc.pk, point.pk, point.state
        )
        note_repair(lock, point, npc.pk, gettext_noop("An NPC died while its point was in another state."))
    _end_life(lock, npc, killer)
    point.kill_count += killer is not None
    lock.emit("npc.slain", point, player=killer, npc=npc.pk, **details)
    seconds = rules.wait_after_death(
        lock.now, point.timetable, point.respawn_seconds, point.respawn_jitter_seconds, lock.rng
    )
    wait(lock, point, npc.pk, seconds)


def wait(lock: Lock, point: SpawnPoint, last_npc_id: object, seconds: float) -> None:
    become(lock, point, None, lock.timer_now + timedelta(seconds=seconds) if point.enabled else None)
    if point.enabled:
        logger.info("[SPAWN] Scheduled respawn in %.1f s npc=%s point=%s", seconds, last_npc_id, point.pk)


def clear(lock: Lock, point: SpawnPoint) -> None:
    """Take the NPC away, if there is one, with no reward and no timer."""
    if npc := point.live_npc():
        _end_life(lock, npc, None)
        note_removal(lock, point, npc.pk)
    become(lock, point, None)


def note_removal(lock: Lock, point: SpawnPoint, npc_id: object) -> None:
    logger.info("[SPAWN] Removed NPC npc=%s point=%s", npc_id, point.pk)
    lock.emit("npc.removed", point, npc=npc_id)


def become(lock: Lock, point: SpawnPoint, npc: Npc | None, next_spawn_at: datetime | None = None) -> None:
    """`Alive` with this NPC and no timer, or else `WaitingToSpawn`."""
    _set_state(lock, point, npc, next_spawn_at)
    point.save()


def _set_state(lock: Lock, point: SpawnPoint, npc: Npc | None, next_spawn_at: datetime | None) -> None:
    point.state = State.ALIVE if npc else State.WAITING
    point.current_npc_id = npc.pk if npc else None
    point.next_spawn_at = None if npc else next_spawn_at
    timer, opening = point.wait_for(point.next_spawn_at, lock.now, lock.timer_now)
    point.set_deadlines(timer=timer, calendar=opening)


def is_in_order(point: SpawnPoint, npc: Npc | None) -> bool:
    """Whether the point's own columns agree with its live NPC, or with its having none."""
    timers = (point.next_spawn_at, point.due_at)
    if npc:
        return point.state == State.ALIVE and point.current_npc_id == npc.pk and not any(timers)
    waiting = point.state == State.WAITING and point.current_npc_id is None
    return waiting and (all(timers) if point.enabled else not any(timers))


def note_repair(lock: Lock, point: SpawnPoint, npc_id: object, what: str) -> None:
    logger.warning("[SPAWN] Repair npc=%s point=%s: %s", npc_id, point.pk, what)
    lock.emit("npc.repaired", point, npc=npc_id, what=what)


def _end_life(lock: Lock, npc: Npc, killer: Player | None) -> None:
    npc.alive, npc.hit_points, npc.died_at, npc.killer = False, 0, lock.now, killer
    npc.save()


def _unused_code() -> str:
    while Npc.objects.filter(code=(code := tokens.new_code(rules.CODE_LENGTH))).exists():
        pass
    return code
