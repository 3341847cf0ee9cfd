from datetime import datetime

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from world.command.models import Pin, Reveal


def is_running(row: Pin | Reveal) -> bool:
    """By the clock, so that a late tick never makes it last longer."""
    return row.timer_at is not None and row.timer_at > row.game.timer_clock(timezone.now())


def running_reveals(game_id: int) -> list[Reveal]:
    """Those that end last come last."""
    reveals = Reveal.objects.filter(game_id=game_id).select_related("game").order_by("timer_at", "pk")
    return list(filter(is_running, reveals))


def as_text(moment: datetime | None) -> str:
    return str(DjangoJSONEncoder().default(moment))
