"""Settling trouble with an artifact during the game."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from artifacts.actions import appearing, bulk_changes, hold_endings, lifecycle
from artifacts.actions.hold_endings import Outcome
from artifacts.models import Artifact, Backlog, State
from artifacts.rules import ON_FIELD
from world.actions.editing import current
from world.actions.playing import turn_of
from world.db import bulk
from world.db.compiled import compiled
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.models import Phase, Player
from world.phases.actions.audience import is_in_play, is_open_to


def report_unreachable(*, player: Player, marker_id: str) -> None:
    with turn_of(player) as (lock, player):
        artifact = Artifact.objects.filter(game=lock.game, marker_id=marker_id, state__in=ON_FIELD).first()
        if artifact is None or not is_open_to(lock, artifact, player):
            raise Refusal(Code.NOT_AVAILABLE, _("This artifact is no longer there."))
        if not artifact.reported_by:
            artifact.reported_by = player.name
            artifact.save(update_fields=["reported_by"])
            lock.emit("artifact.reported_unreachable", artifact)


def dismiss_report(*, artifact: Artifact, by: str = "") -> None:
    with locked(artifact.game_id, by=by) as lock:
        if Artifact.objects.filter(pk=artifact.pk).exclude(reported_by="").update(reported_by=""):
            lock.emit("artifact.report_dismissed", artifact)


def redraw(*, artifact: Artifact, by: str = "") -> None:
    """A new position, present or upcoming, as a respawn would draw it. A timer keeps running."""
    with locked(artifact.game_id, by=by) as lock:
        artifact = current(lock, artifact)
        lifecycle.settle_if_due(lock, artifact)
        old_place = artifact.place
        appearing.draw_position(lock, artifact)
        if artifact.place == old_place:
            raise ValidationError(_("Its radius leaves no other place. Move it instead."))
        if artifact.state in ON_FIELD:
            appearing.new_appearance(lock, artifact)
        lock.emit("artifact.redrawn", artifact)
        lifecycle.settle(lock, artifact)


def release_claim(*, artifact: Artifact, by: str = "") -> None:
    with locked(artifact.game_id, by=by) as lock:
        artifact = current(lock, artifact)
        if artifact.hold_ends_at:
            hold_endings.release(lock, artifact, Outcome.RELEASED)


def release_all_claims(lock: Lock) -> None:
    why = Outcome.GAME_OVER if lock.game.ended_at else Outcome.PAUSED
    for artifact in Artifact.objects.filter(game=lock.game, state=State.EXTRACTING).select_related("type"):
        hold_endings.release(lock, artifact, why)


def release_if_barred(lock: Lock, artifact: Artifact) -> None:
    """Ends a hold whose holder may no longer know of the artifact."""
    holder = artifact.claimed_by
    if holder and not (artifact.is_for(holder.team_id) and is_in_play(lock, artifact)):
        hold_endings.release(lock, artifact, Outcome.RELEASED)


def follow_team(lock: Lock, player: Player) -> None:
    for artifact in _claimed_by(player.pk):
        release_if_barred(lock, artifact)


def follow_phase(lock: Lock, phase: Phase) -> None:
    members = Artifact.objects.filter(phase=phase).exclude(state__in=[State.EXTRACTED, State.EXPIRED])
    if bulk_changes.are_many(members):
        bulk_changes.leave_to_sweep(lock, members.filter(claimed_by=None, backlog=""), Backlog.PHASE)
        members = members.exclude(claimed_by=None)
    artifacts = list(members.select_related("type", "claimed_by").prefetch_related(*Artifact.WITH_TIMETABLE))
    for artifact in artifacts:
        release_if_barred(lock, artifact)
        lifecycle.advance_and_plan(lock, artifact)
    bulk.save_all(artifacts)


def release_claims_of(lock: Lock, player: Player) -> None:
    for artifact in _claimed_by(player.pk):
        hold_endings.release(lock, artifact, Outcome.ACCESS_ENDED)


@compiled
def _claimed_by(claimed_by_id: UUID) -> QuerySet[Artifact]:
    return Artifact.objects.filter(claimed_by_id=claimed_by_id).select_related("type", "claimed_by")
