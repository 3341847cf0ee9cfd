"""Finds points whose columns disagree with their NPCs, and mends them without touching a live NPC."""

import logging
from collections import defaultdict
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_noop

from spawns.actions import lifecycle
from spawns.models import Npc, SpawnPoint, State
from world.engine.lock import Lock, locked
from world.models.jobs import shown_games

logger = logging.getLogger("spawns")


def points_out_of_order() -> QuerySet[SpawnPoint]:
    """`lifecycle.is_in_order` as one query, so that a check that finds nothing takes no lock."""
    live = Npc.objects.filter(point=OuterRef("pk"), alive=True)
    no_timer = Q(next_spawn_at=None, due_at=None)
    timer = Q(next_spawn_at__isnull=False, due_at__isnull=False)
    alive = Q(Exists(live.filter(pk=OuterRef("current_npc_id"))), no_timer, state=State.ALIVE)
    waiting = Q(~Exists(live), state=State.WAITING, current_npc_id=None)
    return SpawnPoint.objects.exclude(alive | waiting & (Q(timer, enabled=True) | Q(no_timer, enabled=False)))


def check_integrity() -> int:
    suspects: dict[int, list[UUID]] = defaultdict(list)
    for game_id, point_id in (
        points_out_of_order().filter(game__in=shown_games()).values_list("game_id", "pk")
    ):
        suspects[game_id].append(point_id)
    total = 0
    for game_id, point_ids in suspects.items():
        with locked(game_id) as lock:
            if count := sum(_repair(lock, point) for point in SpawnPoint.objects.filter(pk__in=point_ids)):
                logger.warning("[SPAWN] Integrity check repaired %d spawn record(s)", count)
                lock.emit("integrity.repaired", count=count)
                total += count
    return total


def _repair(lock: Lock, point: SpawnPoint) -> bool:
    npc, linked_id = point.live_npc(), point.current_npc_id
    if lifecycle.is_in_order(point, npc):
        return False
    if npc:
        what = gettext_noop("The point had a live NPC, but a timer or a wrong link. It keeps the NPC.")
        lifecycle.become(lock, point, npc)
    elif point.next_spawn_at and point.enabled:
        what = gettext_noop("The point had no NPC, but was not waiting properly. It keeps its timer.")
        lifecycle.become(lock, point, None, point.next_spawn_at)
    else:
        what = gettext_noop("The NPC had vanished. The point now waits for the next.")
        lifecycle.wait(lock, point, linked_id, point.respawn_seconds)
    lifecycle.note_repair(lock, point, npc.pk if npc else linked_id, what)
    return True
