"""From when things may be missing, after a restore. GMs and phones are told."""

from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from world.db.whole_files import write_whole
from world.models import Game

TOLD_FOR = timedelta(hours=12)


def note(made_at: str) -> None:
    with suppress(OSError):
        write_whole(_path(), made_at.encode())


def missing_since(game: Game) -> datetime | None:
    """Only for a game that was being played then. A phone may have no signal until after its end."""
    try:
        moment = datetime.fromisoformat(_path().read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    end = game.over_since(moment)
    was_on = end is None or end > moment
    is_news = timezone.now() - moment < TOLD_FOR and not game.is_early(timezone.now())
    return moment if was_on and is_news and game.events.filter(number=1, at__lt=moment).exists() else None


def _path() -> Path:
    return settings.DATA_DIR / "restored-from"
