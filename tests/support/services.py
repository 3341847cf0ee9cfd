"""Real processes for tests, fault harnesses and benchmarks: each on its own loopback port and folder."""

import contextlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, Self, TypeVar

import psycopg
import pytest
import redis

from tests.support.forks import Fork

HOST = "127.0.0.1"
# Only against hangs: on a busy machine a restore, with all its migrations, can take over a minute.
PATIENCE_SECONDS = 180

Result = TypeVar("Result")


def require(program: str) -> str:
    """The program's path. Without it a test is skipped, except in CI, where it fails."""
    # Debian keeps PostgreSQL's server programs off the PATH.
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    if path := shutil.which(program, path=os.pathsep.join([os.environ.get("PATH", ""), *debian])):
        return path
    _do_without(f"{program} is not installed")


def require_file(path: Path, advice: str) -> Path:
    return path if path.exists() else _do_without(f"{path.name} is not installed: {advice}")


def _do_without(message: str) -> NoReturn:
    if os.environ.get("CI"):
        pytest.fail(f"{message}, and CI must run every test", pytrace=False)
    pytest.skip(message)


def wait_until(
    check: Callable[[], Result], what: str = "the condition", timeout: float = PATIENCE_SECONDS
) -> Result:
    """Ask until the answer is true, and return it."""
    deadline = time.monotonic() + timeout
    while not (result := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        time.sleep(0.05)
    return result


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def is_alive(pid: int) -> bool:
    return pid in _living()


def _living() -> dict[int, tuple[int, str]]:
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [line.split(maxsplit=3) for line in listing.splitlines()]
    return {int(row[0]): (int(row[1]), row[-1]) for row in rows if not row[2].startswith("Z")}


def launch(command: list[str], *, forked: bool, **options) -> subprocess.Popen | Fork:
    if forked:
        return Fork(command, **options)
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)


class Process:
    """A program that leads its own process group, as it would in a terminal."""

    def __init__(self, command: list, *, forked: bool = False, **options) -> None:
        self.command = [str(part) for part in command]
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._popen = launch(self.command, forked=forked, stdout=self._log, stderr=self._log, **options)
        self.pid = self._popen.pid

    @property
    def output(self) -> str:
        descriptor = self._log.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    @property
    def running(self) -> bool:
        return self._popen.poll() is None

    def children(self) -> dict[int, str]:
        """The command line of each, by process id."""
        if not self.running:
            return {}
        return {pid: command for pid, (parent, command) in _living().items() if parent == self.pid}

    def wait_for(self, check: Callable[[], Result], what: str) -> Result:
        """Like `wait_until`, but gives up when the program ends, and shows what it said."""

        def check_while_running() -> Result:
            if not self.running:
                raise ChildProcessError(f"{self.command} ended while waiting for {what}")
            return check()

        try:
            return wait_until(check_while_running, what)
        except BaseException as error:
            error.add_note(self.output)
            self.kill()
            raise

    def stop(self, number: int = signal.SIGINT, *, group: bool = True) -> int:
        """Signal the whole group, as Ctrl-C does, or only the program. Returns its exit code."""
        if self.running:
            (os.killpg if group else os.kill)(self.pid, number)
        try:
            return self._popen.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired as error:
            error.add_note(self.output)
            self.kill()
            raise

    def kill(self) -> None:
        """As in a power cut: its children go too."""
        for pid in [self.pid, *self.children()] if self.running else []:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self._popen.wait()


class Service(ABC):
    """Keeps its port and data across restarts. As a context manager it starts, and cleans up."""

    process: Process | None = None

    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="zonekeeper-service-"))

    @abstractmethod
    def _launch(self) -> Process: ...

    @abstractmethod
    def _answers(self) -> bool: ...

    def start(self) -> Self:
        self.process = self._launch()
        self.process.wait_for(self._answers, f"{type(self).__name__} to answer")
        return self

    def stop(self) -> None:
        if self.process:
            self.process.stop(group=False)

    def kill(self) -> None:
        if self.process:
            self.process.kill()

    def restart(self) -> None:
        self.stop()
        self.start()

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *error) -> None:
        self.close()


class Redis(Service):
    def __init__(self) -> None:
        self._program = require("redis-server")
        super().__init__()
        self.url = f"redis://{HOST}:{self.port}/0"

    def _launch(self) -> Process:
        return Process([self._program, "--bind", HOST, "--port", self.port, "--save", ""], cwd=self.folder)

    def _answers(self) -> bool:
        with contextlib.suppress(OSError, redis.RedisError):
            # Asked first, because redis-py would spend seconds on retries.
            socket.create_connection((HOST, self.port)).close()
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        return False


class Postgres(Service):
    def __init__(self, *, durable: bool = False) -> None:
        """`durable` keeps fsync on, as a benchmark must."""
        self._programs = Path(require("initdb")).resolve().parent
        super().__init__()
        self.url = self._url_of("postgres")
        self._durable = durable
        self._options: dict = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def new_database(self, like: str = "template1") -> str:
        """Makes an empty database, or a copy of the one at the URL `like`, and returns its URL."""
        name = f"game_{uuid.uuid4().hex}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
        return self._url_of(name)

    def kill(self) -> None:
        # Ends it without a checkpoint, so recovery follows. SIGKILL would leak its shared memory.
        if self.process:
            self.process.stop(signal.SIGQUIT, group=False)

    def _url_of(self, name: str) -> str:
        return f"postgres://zonekeeper@{HOST}:{self.port}/{name}"

    def _launch(self) -> Process:
        data = self.folder / "data"
        if not data.exists():
            cluster = ["--username=zonekeeper", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
            initdb = [self._programs / "initdb", *cluster, data]
            subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._options)
        command = [self._programs / "postgres", "-D", data, "-h", HOST, "-p", self.port, "-k", ""]
        return Process(command if self._durable else [*command, "-F"], **self._options)

    def _answers(self) -> bool:
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False
