"""Outside its phase an artifact is dormant: off the field, and with no turn in its pool."""

from datetime import timedelta

from artifacts.models import Artifact, State, Timing
from artifacts.rules import ON_FIELD
from world.engine.lock import Lock
from world.phases.actions.audience import is_in_play


def follow_phase(lock: Lock, artifact: Artifact) -> None:
    if artifact.state in (State.EXTRACTED, State.EXPIRED):
        return
    is_dormant = artifact.state == State.DORMANT
    if is_dormant == is_in_play(lock, artifact):
        (_wake if is_dormant else _put_to_sleep)(lock, artifact)


def _put_to_sleep(lock: Lock, artifact: Artifact) -> None:
    # One that lay there keeps its mark, and so waits for late phones.
    if artifact.state not in ON_FIELD:
        artifact.marked_at = None
    artifact.state, artifact.claimed_by, artifact.hold_ends_at = State.DORMANT, None, None
    lock.emit("artifact.dormant", artifact)


def _wake(lock: Lock, artifact: Artifact) -> None:
    """A duration begins now. A respawn timer has run on meanwhile."""
    if artifact.timing == Timing.DURATION and artifact.expires_at and artifact.starts_at < lock.now:
        start = max(lock.timer_now, artifact.starts_at)
        artifact.expires_at += start - artifact.starts_at - artifact.held_up_for
        artifact.starts_at, artifact.held_up_for = start, timedelta(0)
    artifact.state = State.RESPAWNING if artifact.awaits_respawn else State.SCHEDULED
    lock.emit("artifact.woken", artifact)
