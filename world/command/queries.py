from datetime import datetime

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.utils import timezone

from world.command.models import Pin, Reveal
from world.db.compiled import compiled


def is_running(row: Pin | Reveal) -> bool:
    """By the clock, so that a late tick never makes it last longer."""
    return row.timer_at is not None and row.timer_at > row.game.timer_clock(timezone.now())


def running_reveals(game_id: int) -> list[Reveal]:
    """Those that end last come last."""
    return list(filter(is_running, _reveals(game_id)))


@compiled
def _reveals(game_id: int) -> QuerySet[Reveal]:
    return Reveal.objects.filter(game_id=game_id).select_related("game").order_by("timer_at", "pk")


def as_text(moment: datetime | None) -> str:
    return str(DjangoJSONEncoder().default(moment))
