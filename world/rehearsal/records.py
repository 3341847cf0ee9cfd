"""Where a game's latest rehearsal from the admin is kept."""

import json
from pathlib import Path

from django.conf import settings

RUN_FILE = "run.json"


def folder_of(game_id: int) -> Path:
    return settings.DATA_DIR / "rehearsals" / str(game_id)


def has_report(game_id: int) -> bool:
    try:
        return "report" in json.loads((folder_of(game_id) / RUN_FILE).read_bytes())
    except (OSError, ValueError):
        return False
