"""Which of two backups is the later one, also if a clock was put back between them."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings

from world.db.whole_files import write_whole

STEP = 0.001


def next_rank(at_least: float) -> float:
    """Given a time in seconds since 1970. It is above that of any backup that was made or restored here."""
    last = 0.0
    with suppress(OSError, ValueError):
        last = float(_path().read_text(encoding="utf-8"))
    rank = max(at_least, last + STEP)
    with suppress(OSError):
        write_whole(_path(), repr(rank).encode())
    return rank


def rank_in(manifest: dict[str, Any]) -> float:
    return float(manifest.get("rank") or datetime.fromisoformat(manifest["madeAt"]).timestamp())


def _path() -> Path:
    return settings.DATA_DIR / "last-backup-rank"
