"""Whether timers are being run."""

from datetime import datetime, timedelta

from django.utils import timezone

from world.db.transactions import write_transaction
from world.engine import timers
from world.engine.systems import with_timers
from world.models import Game, Heartbeat

STALLED_AFTER = timedelta(seconds=15)


def record_tick() -> None:
    with write_transaction():
        Heartbeat(pk=1, at=timezone.now()).save()


def last_tick() -> datetime | None:
    return Heartbeat.objects.values_list("at", flat=True).first()


def is_stalled(tick: datetime | None) -> bool:
    return tick is None or timezone.now() - tick > STALLED_AFTER


def most_overdue(game: Game) -> timedelta:
    now = timezone.now()
    due = (
        timers.due_rows(system, now).filter(game=game).order_by("due_at").first() for system in with_timers()
    )
    return max((now - row.due_at for row in due if row), default=timedelta(0))
