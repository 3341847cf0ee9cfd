"""What befalls many players is only noted, in bulk. The sweep or their next turn does the rest."""

from typing import Any

from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce, Least

from world.engine.lock import Lock
from world.lives.models import Life

# Up to so many are seen to at once, so that a small game never waits for the sweep.
AT_ONCE = 50


def note(lock: Lock, lives: QuerySet[Life], backlog: str, **values: Any) -> None:
    now = Value(lock.now)
    due_at = Least(Coalesce("timer_at", now), now)
    lives.update(backlog=backlog, calendar_at=lock.now, due_at=due_at, **values)


def first_in_line(game_id: int, most: int) -> list[Life]:
    waiting = Life.objects.filter(game_id=game_id, due_at__isnull=False).exclude(backlog="")
    return list(waiting.order_by("due_at").prefetch_related("player")[:most])
