"""The steps that put an artifact somewhere, shared by every action."""

from django.utils.translation import gettext_noop

from artifacts import rules
from artifacts.models import Artifact, State, Timing
from world.access import tokens
from world.db import bulk
from world.engine.lock import Lock
from world.models.areas import ground_of
from world.models.timed import earliest

NEW_ARTIFACT_NOTICE = gettext_noop("New artifact detected!")


def appear(lock: Lock, artifact: Artifact, event_kind: str) -> None:
    artifact.state = State.HIDDEN
    if not lock.recall(ground_of).allows(artifact.place):
        draw_position(lock, artifact)
    new_appearance(lock, artifact)
    lock.emit(event_kind, artifact, marker=artifact.marker_id, notice=NEW_ARTIFACT_NOTICE)


def new_appearance(lock: Lock, artifact: Artifact) -> None:
    artifact.marker_id = tokens.new_marker_id()
    artifact.marked_at = lock.now
    artifact.reported_by = ""
    artifact.circle_latitude, artifact.circle_longitude = rules.circle_center(artifact.place, lock.rng)
    drop_claim(artifact)


def drop_claim(artifact: Artifact) -> None:
    artifact.claimed_by = artifact.hold_ends_at = None
    if artifact.state == State.EXTRACTING:
        artifact.state = State.HIDDEN


def draw_position(lock: Lock, artifact: Artifact) -> None:
    artifact.latitude, artifact.longitude = rules.respawn_position(
        artifact.origin, artifact.respawn_radius_meters, lock.rng, lock.recall(ground_of), artifact.zones
    )


def plan(lock: Lock, artifact: Artifact) -> None:
    """Set the deadlines that follow from the state."""
    timer = calendar = None
    end, standing_end = artifact.known_end, None
    if artifact.timing == Timing.DURATION and lock.game.standing_since(lock.now):
        end, standing_end = None, end
    match artifact.state:
        case State.SCHEDULED:
            calendar = earliest(artifact.starts_at, end)
        case State.HIDDEN | State.POOLED | State.DORMANT:
            timer, calendar = standing_end, end
        case State.EXTRACTING if artifact.hold_ends_at:
            timer = artifact.hold_ends_at + rules.CLAIM_GRACE
        case State.RESPAWNING:
            timer, opening = artifact.wait_for(artifact.spawned_at, lock.now, lock.timer_now)
            timer, calendar = earliest(timer, standing_end), earliest(opening, end)
    artifact.set_deadlines(timer=timer, calendar=lock.now if artifact.backlog else calendar)


def save(lock: Lock, artifact: Artifact) -> None:
    plan(lock, artifact)
    (bulk.insert_all if artifact._state.adding else bulk.save_all)([artifact])
