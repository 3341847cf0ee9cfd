"""What becomes of long work that was interrupted."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from world.engine.lock import locked
from world.games.actions import base_maps, hidden_games
from world.games.actions.erasing import erase_positions
from world.models import Game, Job

# Work at hand touches its job with every batch. With no sign for so long, its process has gone.
SILENCE = timedelta(minutes=2)


def attend_to_jobs() -> None:
    silent = Q(interrupted=False, touched_at__lt=timezone.now() - SILENCE)
    waiting = Job.objects.filter(silent | Q(interrupted=True) & ~Q(kind=Job.Kind.REPORTED))
    for pk, game_id in waiting.values_list("pk", "game_id"):
        with suppress(Game.DoesNotExist):
            if job := _take_over(game_id, waiting.filter(pk=pk)):
                _finish(job)


def _take_over(game_id: int, found: QuerySet[Job]) -> Job | None:
    with locked(game_id) as lock:
        if (job := found.first()) is None:
            return None
        job.interrupted = True
        if job.kind == Job.Kind.IMPORT:
            job.kind = Job.Kind.REPORTED
            lock.emit("import.interrupted")
        job.save(update_fields=["interrupted", "kind"])
    return job


def _finish(job: Job) -> None:
    """Each takes the old job's place with its first batch."""
    if job.kind == Job.Kind.ERASING:
        erase_positions(game=job.game, by=job.actor)
    elif job.kind == Job.Kind.HIDING:
        hidden_games.discard(job.game_id)
        base_maps.discard_unused_maps()
