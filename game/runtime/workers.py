"""Runs Celery's worker and beat beside the web server, and starts again one that dies."""

import asyncio
import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

import psutil

logger = logging.getLogger(__name__)

ARGUMENTS = {
    # Threads work on every system, and the tasks only wait for the database.
    "worker": [
        *("worker", "--pool", "threads", "--concurrency", "8"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ],
    "beat": ["beat"],
}
CHECK_SECONDS = 5
STOP_SECONDS = 10
# On Windows, a virtual environment's launcher stands between the two.
PARENT_VARIABLE = "ZONEKEEPER_PARENT_PID"
# Out of Ctrl-C's reach, which would end a child that is still starting with a traceback.
APART: dict[str, Any]
if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}


def start_child(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """The module should call `end_with_parent`."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        # The child must find the code that we found, whatever the working folder holds.
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), PARENT_VARIABLE: str(os.getpid())},
        **APART | options,
    )


def end_with_parent() -> None:
    """In a child: it ends when the server does, even if that is killed."""

    def wait() -> None:
        if sys.platform == "win32":
            # There, a read that waits on stdin blocks the loading of any library that looks at stdin.
            with suppress(psutil.NoSuchProcess):
                psutil.Process(int(os.environ[PARENT_VARIABLE])).wait()
        else:
            # The parent never writes to this pipe, and the system closes it when the parent goes.
            os.read(sys.stdin.fileno(), 1)
        # A task is a transaction and a backup a draft, so neither needs to be waited for.
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


class Workers:
    def __init__(self) -> None:
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    async def keep_running(self) -> None:
        while True:
            for name, arguments in ARGUMENTS.items():
                process = self._processes.get(name)
                if process is None or process.poll() is not None:
                    if process:
                        logger.warning("Celery's %s stopped, and is started again", name)
                    self._processes[name] = start_child("game.runtime.celery_child", *arguments)
            await asyncio.sleep(CHECK_SECONDS)

    def stop(self) -> None:
        for process in self._processes.values():
            process.terminate()
        for process in self._processes.values():
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
