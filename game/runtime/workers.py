"""Runs Celery's worker and beat beside the web server, and starts again one that dies."""

import asyncio
import logging
import subprocess
import sys

logger = logging.getLogger(__name__)

_CELERY = [sys.executable, "-m", "celery", "--app", "game.celery", "--quiet"]
COMMANDS = {
    # Threads work on every system, and the tasks only wait for the database.
    "worker": [
        *_CELERY,
        *("worker", "--pool", "threads", "--concurrency", "4"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ],
    "beat": [*_CELERY, "beat"],
}
CHECK_SECONDS = 5
STOP_SECONDS = 10


class Workers:
    def __init__(self) -> None:
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    async def keep_running(self) -> None:
        while True:
            for name, command in COMMANDS.items():
                process = self._processes.get(name)
                if process is None or process.poll() is not None:
                    if process:
                        logger.warning("Celery's %s stopped, and is started again", name)
                    self._processes[name] = subprocess.Popen(command, stdin=subprocess.DEVNULL)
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
