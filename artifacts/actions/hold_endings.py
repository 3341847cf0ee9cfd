"""Notes how a hold ended on the attempt that began it, for the GM who must settle a dispute."""

from uuid import UUID

from django.db.models import QuerySet

from artifacts.actions import lifecycle
from artifacts.models import Artifact, State
from world.db import bulk
from world.db.compiled import compiled
from world.engine.lock import Lock
from world.models import Attempt

Outcome = Attempt.Outcome


def release(lock: Lock, artifact: Artifact, why: Outcome) -> None:
    if artifact.claimed_by_id:
        had_lapsed = artifact.state != State.EXTRACTING and why != Outcome.FINISH_REFUSED
        note(artifact.claimed_by_id, artifact.marker_id, Outcome.LAPSED if had_lapsed else why)
    lifecycle.release(lock, artifact)


def note(player_id: UUID, marker_id: str, outcome: Outcome) -> None:
    starts = _starts(player_id, Attempt.holding(marker_id))
    if not starts:
        return
    # A start that was sent again belongs to the same hold. Any earlier hold has lapsed.
    latest = starts[-1].message
    if outcome == Outcome.GONE and starts[-1].outcome == Outcome.LAPSED:
        outcome = Outcome.LAPSED
    for start in starts:
        start.message = (outcome if start.message == latest else Outcome.LAPSED).value
    bulk.save_all(starts, [Attempt._meta.get_field("message")])


@compiled
def _starts(player_id: UUID, message: str) -> QuerySet[Attempt]:
    return Attempt.objects.filter(player_id=player_id, refusal="", message__startswith=message).order_by("pk")
