"""Keeps each pool at its cap. Members leave for `pooled`, and only `balance` brings them out again."""

from typing import Any
from uuid import UUID

from artifacts import rules
from artifacts.actions import appearing
from artifacts.models import Artifact, ArtifactType, Pool, State
from artifacts.rules import ON_FIELD
from world.engine.lock import Lock


def balance_soon(lock: Lock, pool_id: UUID | None) -> None:
    """At the end of the transaction, when every member's change is saved and all are in the draw."""
    if pool_id:
        lock.before_commit(balance, pool_id)


def balance(lock: Lock, pool_id: Any) -> None:
    pool = Pool.objects.filter(pk=pool_id).first()
    if pool is None:
        return
    members = list(pool.artifacts.select_related("type").order_by("spawned_at", "created_at"))
    live = [member for member in members if member.state in ON_FIELD]
    unclaimed = [member for member in live if member.state == State.HIDDEN]
    for member in unclaimed[: max(len(live) - pool.max_live, 0)]:
        appearing.drop_claim(member)
        member.state = State.POOLED
        lock.emit("artifact.pooled", member)
        appearing.save(lock, member)

    drawn = rules.draw_from_pool(
        members,
        pool.max_live,
        lock.rng,
        is_over=lambda one: one.is_over(lock.now, lock.timer_now),
        is_just_back=lambda one: bool(one.last_pickup_at) and one.spawned_at >= lock.now,
    )
    for member in drawn:
        _draw_type(lock, pool, member)
        member.spawned_at = lock.now
        appearing.appear(lock, member, "artifact.drawn_from_pool")
        appearing.save(lock, member)


def _draw_type(lock: Lock, pool: Pool, member: Artifact) -> None:
    types = {str(kind.pk): kind for kind in ArtifactType.objects.filter(pk__in=list(pool.types))}
    key = rules.type_from_pool(str(member.defined_type_id), {key: pool.types[key] for key in types}, lock.rng)
    if key in types:
        member.type = types[key]
    else:
        member.type_id = member.defined_type_id
