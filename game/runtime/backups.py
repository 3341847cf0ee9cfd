"""Runs the automatic backups: each in its own process, since this one's interpreter serves the sockets."""

import logging
import subprocess
import threading
import time
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock, Timeout

from game.backups import automatic, erasing, known_address, recent
from game.runtime.workers import start_child
from world.db import outages

logger = logging.getLogger(__name__)
logger.addFilter(outages.in_one_line)

LOOK_SECONDS = 5
# While it reads, SQLite's log cannot be emptied.
GIVE_UP_SECONDS = 20 * 60


def start(address: str) -> None:
    # Not in a pool: a stick that hangs must hold up nothing else.
    threading.Thread(
        target=_keep_looking, args=[address, timezone.now()], name="backups", daemon=True
    ).start()


def _keep_looking(address: str, started_at: datetime) -> None:
    # Of several web processes, one has the job for as long as it lives.
    job = FileLock(settings.DATA_DIR / "automatic-backups.lock")
    while True:
        time.sleep(min(LOOK_SECONDS, settings.BACKUP_MINUTES * 60 or LOOK_SECONDS))
        try:
            known_address.note_if_used(address, since=started_at)
            if job.is_locked or job.acquire(blocking=False):
                erasing.finish_if_owed(write_in_child)
                if settings.BACKUP_MINUTES:
                    automatic.back_up_if_due(write_in_child)
                    recent.back_up_if_due(write_in_child)
        except (Timeout, automatic.NoBackup):
            # Another process has the job, or a GM has the turn.
            pass
        except Exception:
            logger.exception("The automatic backup failed and will be tried again")
        finally:
            connection.close()


def write_in_child(path: Path, base: str = "") -> None:
    # It would be kept from PostgreSQL's pool for as long as the child takes.
    connection.close()
    child = start_child(
        "game.runtime.backup_child", str(path), base, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    deadline = threading.Timer(GIVE_UP_SECONDS, child.kill)
    deadline.daemon = True
    with child:
        deadline.start()
        # Not `communicate`, which closes the pipe that keeps the child alive.
        complaint = child.stderr.read().decode(errors="replace").strip() if child.stderr else ""
        child.wait()
        deadline.cancel()
    if child.returncode:
        raise OSError(complaint or "It was stopped, or took too long.")
