"""A game's latest rehearsal from the admin: its own process, which reports through a file.

The web process that starts it holds one file lock until it ends, and it holds another itself, since it may
outlive that process. The system frees a lock however its holder ends. So a run that is unfinished and
unlocked has died, whichever web process asks.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from django.utils import timezone, translation
from filelock import FileLock, Timeout

from game.rehearsal.script import start_of
from world.models import Game
from world.rehearsal.records import RUN_FILE, folder_of

PACKAGE_ROOT = Path(__file__).resolve().parents[2]
CHILD = (sys.executable, "-m", "game.rehearsal.child")
STARTERS_LOCK, CHILDS_LOCK = "lock", "child-lock"
# A page that looks at a lock holds it for an instant.
GLANCE_SECONDS = 0.1
# One that hangs would keep its game from ever being rehearsed again.
GIVE_UP_SECONDS = 3600

Result = TypeVar("Result")


def start(game: Game, asked: dict[str, Any]) -> bool:
    """False if one is running already."""
    folder = folder_of(game.pk)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / STARTERS_LOCK, GLANCE_SECONDS, thread_local=False))
        except Timeout:
            return False
        if _is_held(folder / CHILDS_LOCK):
            return False
        run = {"asked": asked, "at": timezone.now().isoformat(), "start": start_of(game).isoformat()}
        write(game.pk, {**run, "percent": 0, "language": translation.get_language()})
        path = os.pathsep.join(filter(None, [str(PACKAGE_ROOT), os.environ.get("PYTHONPATH")]))
        with (folder / "log").open("wb") as log:
            child = subprocess.Popen(
                [*CHILD, str(game.pk), str(folder / CHILDS_LOCK)],
                env={**os.environ, "PYTHONPATH": path},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        threading.Thread(target=_hold_until_it_ends, args=[held.pop_all(), child], daemon=True).start()
    return True


def latest(game_id: int) -> dict[str, Any]:
    """Empty if there has been none. Its `state` is "running", "done" or "stopped"."""
    # Before reading, or a run that ends in between would look stopped.
    is_running = any(_is_held(folder_of(game_id) / name) for name in (STARTERS_LOCK, CHILDS_LOCK))
    run = read(game_id)
    return run and {**run, "state": "done" if "report" in run else "running" if is_running else "stopped"}


def read(game_id: int) -> dict[str, Any]:
    try:
        return json.loads(_when_free((folder_of(game_id) / RUN_FILE).read_bytes))
    except (FileNotFoundError, ValueError):
        return {}


def write(game_id: int, run: dict[str, Any]) -> None:
    draft = folder_of(game_id) / "run.draft"
    draft.write_text(json.dumps(run), encoding="utf-8")
    _when_free(lambda: draft.replace(draft.with_suffix(".json")))


def _when_free(use_file: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file that is being read, and to read one that is being replaced."""
    for _attempt in range(40):
        with suppress(PermissionError):
            return use_file()
        time.sleep(0.025)
    return use_file()


def _hold_until_it_ends(held: ExitStack, child: subprocess.Popen[bytes]) -> None:
    with held:
        try:
            child.wait(GIVE_UP_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def _is_held(lock: Path) -> bool:
    if not lock.parent.exists():
        return False
    try:
        with FileLock(lock, GLANCE_SECONDS):
            return False
    except Timeout:
        return True
