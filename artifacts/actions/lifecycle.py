"""What time and a pickup do to an artifact."""

from artifacts import rules
from artifacts.actions import appearing, phasing, pools
from artifacts.models import Artifact, Backlog, State
from world.db import bulk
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
    backlog, artifact.backlog = artifact.backlog, ""
    _follow_time(lock, artifact)
    if backlog == Backlog.EMISSION:
        scatter(lock, artifact)


def scatter(lock: Lock, artifact: Artifact) -> bool:
    """What an emission does to it. False if it is left alone."""
    if not (state := rules.after_emission(artifact.state, in_pool=bool(artifact.pool_id))):
        return False
    appearing.draw_position(lock, artifact)
    appearing.new_appearance(lock, artifact)
    artifact.state, artifact.spawned_at = state, lock.now
    lock.emit("artifact.scattered", artifact)
    pools.balance_soon(lock, artifact.pool_id)
    return True


def _follow_time(lock: Lock, artifact: Artifact) -> None:
    pools.balance_soon(lock, artifact.pool_id)
    phasing.follow_phase(lock, artifact)
    if artifact.state == State.EXTRACTING:
        # A hold begun before the artifact's end may finish, so only its lapse matters here.
        if artifact.hold_ends_at and lock.timer_now < artifact.hold_ends_at + rules.CLAIM_GRACE:
            return
        artifact.state = State.HIDDEN
        lock.emit("artifact.claim_lapsed", artifact, holder=artifact.claimed_by_id)
    state = rules.after_time(
        artifact.state,
        is_over=artifact.is_over(lock.now, lock.timer_now),
        is_due=_is_due(lock, artifact),
        in_pool=bool(artifact.pool_id),
    )
    if state != artifact.state:
        _enter(lock, artifact, state)


def picked_up(lock: Lock, artifact: Artifact) -> None:
    """Count the pickup, and start the respawn if there is one. Saves."""
    with bulk.saving_changes([artifact]):
        _leave_field(lock, artifact)


def _leave_field(lock: Lock, artifact: Artifact) -> None:
    artifact.pickup_count += 1
    artifact.last_pickup_at = lock.now
    appearing.drop_claim(artifact)
    artifact.state, due_at = rules.after_pickup(
        # A late pickup may arrive after the end, when timers stand still.
        lock.timer_now,
        pickup_count=artifact.pickup_count,
        respawn_enabled=artifact.respawn_enabled and artifact.state != State.EXPIRED,
        max_respawns=artifact.max_respawns,
        delay_minutes=artifact.respawn_delay_minutes,
        expires_at=artifact.expires_at,
        timetable=artifact.timetable,
    )
    if due_at:
        artifact.spawned_at = due_at
        appearing.draw_position(lock, artifact)
    phasing.follow_phase(lock, artifact)
    appearing.plan(lock, artifact)


def release(lock: Lock, artifact: Artifact) -> None:
    lock.emit("artifact.released", artifact, holder=artifact.claimed_by_id)
    appearing.drop_claim(artifact)
    settle(lock, artifact)


def _is_due(lock: Lock, artifact: Artifact) -> bool:
    if artifact.state == State.RESPAWNING:
        return artifact.may_return(artifact.spawned_at, lock.now, lock.timer_now)
    return artifact.state == State.SCHEDULED and artifact.starts_at <= lock.now


def _enter(lock: Lock, artifact: Artifact, state: str) -> None:
    if state == State.EXPIRED:
        if artifact.state != State.HIDDEN:
            artifact.marked_at = None
        artifact.state = state
        lock.emit("artifact.expired", artifact)
    elif state == State.POOLED:
        artifact.state, artifact.spawned_at = state, lock.now
        lock.emit("artifact.pooled", artifact)
    else:
        is_back = artifact.state == State.RESPAWNING
        # Not its deadline, which a fast-forward, a closed range or downtime leaves far in the past.
        artifact.spawned_at = lock.now
        appearing.appear(lock, artifact, "artifact.respawned" if is_back else "artifact.appeared")
