"""A game's latest rehearsal from the admin: its own process, which reports through a file.

The process inherits a file lock, which the system frees however it ends. So a run that is unfinished
and unlocked has died, whichever web process asks.
"""

import fcntl
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils import timezone, translation

from game.rehearsal.script import start_of
from world.models import Game

PACKAGE_ROOT = Path(__file__).resolve().parents[2]
CHILD = (sys.executable, "-m", "game.rehearsal.child")


def start(game: Game, asked: dict[str, Any]) -> bool:
    """False if one is running already."""
    folder = folder_of(game.pk)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        if not _take(lock):
            return False
        run = {"asked": asked, "at": timezone.now().isoformat(), "start": start_of(game).isoformat()}
        write(game.pk, {**run, "percent": 0, "language": translation.get_language()})
        path = os.pathsep.join(filter(None, [str(PACKAGE_ROOT), os.environ.get("PYTHONPATH")]))
        with (folder / "log").open("w") as log:
            child = subprocess.Popen(
                [*CHILD, str(game.pk)],
                env={**os.environ, "PYTHONPATH": path},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
            )
    threading.Thread(target=child.wait, daemon=True).start()
    return True


def latest(game_id: int) -> dict[str, Any]:
    """Empty if there has been none. Its `state` is "running", "done" or "stopped"."""
    # Before reading, or a run that ends in between would look stopped.
    is_running = _is_running(game_id)
    run = read(game_id)
    return run and {**run, "state": "done" if "report" in run else "running" if is_running else "stopped"}


def read(game_id: int) -> dict[str, Any]:
    try:
        return json.loads((folder_of(game_id) / "run.json").read_text())
    except (FileNotFoundError, ValueError):
        return {}


def write(game_id: int, run: dict[str, Any]) -> None:
    draft = folder_of(game_id) / "run.draft"
    draft.write_text(json.dumps(run))
    draft.replace(draft.with_suffix(".json"))


def folder_of(game_id: int) -> Path:
    return settings.DATA_DIR / "rehearsals" / str(game_id)


def _is_running(game_id: int) -> bool:
    try:
        with (folder_of(game_id) / "lock").open() as lock:
            return not _try(lock, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _take(lock: IO[str]) -> bool:
    # A page that looks at the lock holds it for an instant.
    for _attempt in range(5):
        if _try(lock, fcntl.LOCK_EX):
            return True
        time.sleep(0.01)
    return False


def _try(lock: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(lock, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
