"""What time does to an artifact."""

from artifacts import rules
from artifacts.actions import appearing, pools
from artifacts.models import Artifact, State
from world.engine.lock import Lock
from world.engine.timers import only_if_due


def settle(lock: Lock, artifact: Artifact) -> None:
    advance(lock, artifact)
    appearing.save(lock, artifact)


settle_if_due = only_if_due(settle)


def advance_and_plan(lock: Lock, artifact: Artifact) -> None:
    advance(lock, artifact)
    appearing.plan(lock, artifact)


def advance(lock: Lock, artifact: Artifact) -> None:
    """Make every transition whose time has come."""
    pools.balance_soon(lock, artifact.pool_id)
    if artifact.state == State.EXTRACTING:
        # A hold begun before the artifact's end may finish, so only its lapse matters here.
        if artifact.hold_ends_at and lock.timer_now < artifact.hold_ends_at + rules.CLAIM_GRACE:
            return
        artifact.state = State.HIDDEN
        lock.emit("artifact.claim_lapsed", artifact, holder=artifact.claimed_by_id)
    if artifact.state in (State.EXTRACTED, State.EXPIRED):
        return
    if rules.has_ended(artifact.expires_at, lock.now):
        artifact.state = State.EXPIRED
        lock.emit("artifact.expired", artifact)
    elif artifact.state == State.SCHEDULED and artifact.starts_at <= lock.now:
        _come_out(lock, artifact, "artifact.appeared")
    elif artifact.state == State.POOLED and not artifact.pool_id:
        artifact.spawned_at = lock.now
        _come_out(lock, artifact, "artifact.appeared")
    elif artifact.state == State.RESPAWNING and artifact.may_return(
        artifact.spawned_at, lock.now, lock.timer_now
    ):
        if artifact.timer_at is None:
            artifact.spawned_at = lock.now
        _come_out(lock, artifact, "artifact.respawned")


def release(lock: Lock, artifact: Artifact) -> None:
    lock.emit("artifact.released", artifact, holder=artifact.claimed_by_id)
    appearing.drop_claim(artifact)
    settle(lock, artifact)


def _come_out(lock: Lock, artifact: Artifact, event_kind: str) -> None:
    if artifact.pool_id:
        artifact.state, artifact.spawned_at = State.POOLED, lock.now
        lock.emit("artifact.pooled", artifact)
    else:
        appearing.appear(lock, artifact, event_kind)
