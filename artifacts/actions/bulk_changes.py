"""Changes to more artifacts than one hold of the lock can take one by one.

They are made due in one statement. The sweep then takes them in batches, and a player's action the one
that it touches, so nobody can act on an artifact that the change has not reached.
"""

from datetime import datetime

from django.db.models import QuerySet

from artifacts.models import Artifact, Backlog, State, Timing
from world.engine.lock import Lock

FEW = 300


def are_many(artifacts: QuerySet[Artifact]) -> bool:
    return artifacts.order_by()[FEW:].exists()


def leave_to_sweep(lock: Lock, artifacts: QuerySet[Artifact], backlog: Backlog) -> int:
    return artifacts.update(backlog=backlog, calendar_at=lock.now, due_at=lock.now)


def follow_event(lock: Lock, artifacts: QuerySet[Artifact], start: datetime) -> None:
    """Gives the event's times to those for which nothing else follows from them. They get no events."""
    end = lock.game.ends_at
    if end and end <= max(start, lock.now):
        return
    plain = artifacts.filter(timing=Timing.EVENT)
    waiting = plain.filter(state=State.SCHEDULED, starts_at__gt=lock.now, backlog="")
    waiting.update(
        starts_at=start, spawned_at=max(start, lock.now), expires_at=end, calendar_at=start, due_at=start
    )
    if start <= lock.now:
        lying = plain.filter(state__in=[State.HIDDEN, State.POOLED], starts_at__lte=lock.now)
        lying.filter(backlog="").update(expires_at=end, calendar_at=end, due_at=end)
        # These stay due, for the sweep.
        lying.exclude(backlog="").update(expires_at=end)
