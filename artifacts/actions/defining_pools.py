from collections.abc import Collection
from typing import Any

from django.db.models import F

from artifacts.actions import placing, pools
from artifacts.models import Artifact, ArtifactType, Pool
from world.actions.editing import assign, current
from world.engine.lock import Lock, locked
from world.rules import weights


def save_pool(
    *, pool: Pool, members: Collection[Artifact] | None = None, by: str = "", **values: Any
) -> Pool:
    """Create the pool if it is unsaved, else edit it."""
    with locked(pool.game_id, by=by) as lock:
        is_new = pool._state.adding
        pool = pool if is_new else current(lock, pool)
        if "types" in assign(lock, pool, values):
            known = ArtifactType.objects.filter(game=lock.game).values_list("pk", flat=True)
            weights.require_known("types", pool.types, known)
        pool.save()
        lock.emit("pool.created" if is_new else "pool.edited", pool)
        if members is not None:
            for member in {*members} ^ {*pool.artifacts.all()}:
                placing.edit_artifact(artifact=member, pool=None if member.pool_id == pool.pk else pool)
        if not pool.types:
            _undo_draws(lock, pool)
        pools.balance_soon(lock, pool.pk)
    return pool


def delete_pool(*, pool: Pool, by: str = "") -> None:
    """Its members stay, each on its own."""
    with locked(pool.game_id, by=by) as lock:
        for member in pool.artifacts.all():
            placing.edit_artifact(artifact=member, pool=None)
        lock.emit("pool.deleted", pool)
        pool.delete()


def _undo_draws(lock: Lock, pool: Pool) -> None:
    for member in pool.artifacts.exclude(type=F("defined_type")).select_related("defined_type"):
        member.type = member.defined_type
        member.save(update_fields=["type"])
        lock.emit("artifact.edited", member, fields=["type"])
