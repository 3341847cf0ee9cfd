"""Python programs forked from one process that has the libraries loaded: most of a start is loading them.

Zonekeeper's own modules and settings are not loaded ahead, so each fork reads its own environment.
"""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import threading
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import IO

from tests.support.frames import with_room_for_frames

# None of these may read Django's settings as it loads, or install Twisted's reactor.
LIBRARIES = """
    autobahn.twisted.websocket celery.app.base celery.app.task celery.bin.celery cryptography.x509
    django.contrib.admin django.core.management.commands.migrate django.db.backends.sqlite3.base
    django.test filelock mgrs OpenSSL.SSL PIL.ImageDraw psutil psycopg pydantic.main pydantic.type_adapter
    pydantic.types pyproj pywebpush redis segno shapely twisted.internet.asyncioreactor
    twisted.internet.endpoints twisted.web.http yaml
""".split()  # noqa: SIM905

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([*LIBRARIES, __name__])
# An exit code can be read only once, and starting a process reads those of all the others.
_exit_codes = threading.Lock()


class Fork:
    """Stands in for `Popen([python, script or "-m module", ...], start_new_session=True)`."""

    def __init__(self, command: list[str], *, env: dict, cwd: Path, stdout: IO, stderr: IO) -> None:
        self.command = command
        # As connections, descriptors can be handed to the fork.
        streams = [Connection(os.dup(stream.fileno())) for stream in (stdout, stderr)]
        has_session, tell = _context.Pipe(duplex=False)
        self._process = _context.Process(
            target=_run, args=(command[1:], env, cwd, streams, tell), daemon=True
        )
        with _exit_codes:
            self._process.start()
        for connection in (*streams, tell):
            connection.close()
        with has_session:
            has_session.recv()
        self.pid = self._process.pid

    def poll(self) -> int | None:
        with _exit_codes:
            return self._process.exitcode

    def wait(self, timeout: float | None = None) -> int:
        if not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.command, timeout)
        return self.poll()

    def kill(self) -> None:
        self._process.kill()


@with_room_for_frames
def _run(arguments: list[str], env: dict, cwd: Path, streams: list[Connection], tell: Connection) -> None:
    # Or each collection would copy the pages that the forks share.
    gc.freeze()
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, stream in enumerate(streams, start=1):
        os.dup2(stream.fileno(), number)
    with tell:
        tell.send(True)
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        runpy.run_path(sys.argv[0], run_name="__main__")
