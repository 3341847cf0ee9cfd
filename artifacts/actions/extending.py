"""What a later end gives back."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from artifacts import rules
from artifacts.actions import appearing
from artifacts.models import Artifact, State
from world.engine.lock import Lock, held
from world.models import Game, Standstill


def _stored_end(game_id: int) -> datetime | None:
    return Game.objects.values_list("ends_at", flat=True).get(pk=game_id)


@receiver(pre_save, sender=Game)
def _remember_the_end(update_fields: frozenset[str] | None, **_signal: Any) -> None:
    """A system hears of a game's change only once it is saved."""
    if (lock := held()) and "ends_at" in (update_fields or ()):
        lock.recall(_stored_end)


def extended_from(lock: Lock, changed: set[str]) -> datetime | None:
    """The event's former end, if this change made the event longer and did not move it."""
    former, end = lock.recall(_stored_end), lock.game.ends_at
    lock.forget()
    return former if former and end and end > former and "starts_at" not in changed else None


def resume_respawn(lock: Lock, artifact: Artifact, former_end: datetime | None) -> None:
    """Start the timer that an extracted artifact was denied only because it would have outlasted its end."""
    may_respawn = artifact.respawn_enabled and rules.is_within_limit(
        artifact.pickup_count, artifact.max_respawns
    )
    if not (may_respawn and artifact.last_pickup_at):
        return
    taken_at, delay = artifact.last_pickup_at, artifact.respawn_delay_minutes
    due_at = rules.respawn_time(taken_at, delay, artifact.expires_at, artifact.timetable)
    was_denied = rules.respawn_time(taken_at, delay, former_end, artifact.timetable) is None
    if due_at and was_denied and not artifact.is_over(lock.now, lock.timer_now):
        artifact.state = State.RESPAWNING
        artifact.spawned_at = lock.timer_now + (due_at - taken_at) - _played_since(lock, taken_at)
        appearing.draw_position(lock, artifact)


def _played_since(lock: Lock, moment: datetime) -> timedelta:
    """For how long timers have run. A pause and an end may overlap."""
    played = timedelta(0)
    for since, until in sorted(lock.recall(_standstills)):
        played += max(min(since, lock.timer_now) - moment, timedelta(0))
        moment = max(moment, until)
    return played + max(lock.timer_now - moment, timedelta(0))


def _standstills(game_id: int) -> list[tuple[datetime, datetime]]:
    return list(Standstill.objects.filter(game_id=game_id).values_list("since", "until"))
