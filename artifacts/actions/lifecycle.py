"""What time does to an artifact, and the transitions that players' and GMs' actions share."""

from django.utils.translation import gettext_noop

from artifacts import rules
from artifacts.models import Artifact, State
from world import tokens
from world.lock import Lock
from world.models.areas import ground_of
from world.models.timed import earliest

NEW_ARTIFACT_NOTICE = gettext_noop("New artifact detected!")


def settle(lock: Lock, artifact: Artifact) -> None:
    advance(lock, artifact)
    save(artifact)


def settle_if_due(lock: Lock, artifact: Artifact) -> None:
    """So that a late tick never allows or refuses anything wrongly."""
    if artifact.due_at and artifact.due_at <= lock.now:
        with lock.savepoint(by=""):
            settle(lock, artifact)


def advance(lock: Lock, artifact: Artifact) -> None:
    """Make every transition whose time has come."""
    if artifact.state == State.EXTRACTING:
        # A hold begun before the artifact's end may finish, so only its lapse matters here.
        if artifact.hold_ends_at and lock.timer_now < artifact.hold_ends_at + rules.CLAIM_GRACE:
            return
        artifact.state = State.HIDDEN
        lock.emit("artifact.claim_lapsed", artifact, player=artifact.claimed_by)
    if artifact.state in (State.EXTRACTED, State.EXPIRED):
        return
    if rules.has_ended(artifact.expires_at, lock.now):
        artifact.state = State.EXPIRED
        lock.emit("artifact.expired", artifact)
    elif artifact.state == State.SCHEDULED and artifact.starts_at <= lock.now:
        appear(lock, artifact, "artifact.appeared")
    elif artifact.state == State.RESPAWNING and artifact.spawned_at <= lock.timer_now:
        appear(lock, artifact, "artifact.respawned")


def appear(lock: Lock, artifact: Artifact, event_kind: str) -> None:
    artifact.state = State.HIDDEN
    if not lock.recall(ground_of).allows(artifact.place):
        draw_position(lock, artifact)
    new_appearance(lock, artifact)
    lock.emit(event_kind, artifact, marker=artifact.marker_id, notice=NEW_ARTIFACT_NOTICE)


def new_appearance(lock: Lock, artifact: Artifact) -> None:
    artifact.marker_id = tokens.new_marker_id()
    artifact.reported_by = ""
    artifact.circle_latitude, artifact.circle_longitude = rules.circle_center(artifact.place, lock.rng)
    drop_claim(artifact)


def drop_claim(artifact: Artifact) -> None:
    artifact.claimed_by = artifact.hold_ends_at = None
    if artifact.state == State.EXTRACTING:
        artifact.state = State.HIDDEN


def release(lock: Lock, artifact: Artifact) -> None:
    lock.emit("artifact.released", artifact, player=artifact.claimed_by)
    drop_claim(artifact)
    settle(lock, artifact)


def draw_position(lock: Lock, artifact: Artifact) -> None:
    artifact.latitude, artifact.longitude = rules.respawn_position(
        artifact.origin, artifact.respawn_radius_meters, lock.rng, lock.recall(ground_of)
    )


def plan(artifact: Artifact) -> None:
    """Set the deadlines that follow from the state."""
    timer = calendar = None
    match artifact.state:
        case State.SCHEDULED:
            calendar = earliest(artifact.starts_at, artifact.expires_at)
        case State.HIDDEN:
            calendar = artifact.expires_at
        case State.EXTRACTING if artifact.hold_ends_at:
            timer = artifact.hold_ends_at + rules.CLAIM_GRACE
        case State.RESPAWNING:
            timer, calendar = artifact.spawned_at, artifact.expires_at
    artifact.set_deadlines(timer=timer, calendar=calendar)


def save(artifact: Artifact) -> None:
    plan(artifact)
    artifact.save(force_insert=artifact._state.adding)
