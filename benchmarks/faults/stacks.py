"""The two ways to run Zonekeeper, and the faults that each can suffer."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.faults.match import collectibles_config
from tests.support.server import Server
from tests.support.services import Postgres, Process, Redis, wait_until

STALL = "stalled client"
LONGEST_OUTAGE_SECONDS = 0.5


def _last_words(process: Process) -> str:
    state = "runs" if process.running else "has ended"
    return f"\n{' '.join(process.command)} {state}:\n{process.output[-4000:]}"


class Embedded:
    name = "embedded"
    faults_a_round = 2

    def __init__(self, exits: ExitStack, rng: Random, env: dict[str, str]) -> None:
        self.rng = rng
        folder = Path(exits.enter_context(TemporaryDirectory(prefix="zonekeeper-faults-")))
        self.server = exits.enter_context(Server(folder / "data", env))
        config = folder / "rooms.toml"
        config.write_text(collectibles_config())
        self.server.command("creategame", "faults", "--time-zone", "UTC")
        self.server.command("importfile", "--game", "faults", str(config))
        self.start()

    def start(self) -> None:
        self.server.start()

    def next_round(self) -> list[tuple[str, Callable[[], None] | None]]:
        return [("embedded process", self._kill_web), (STALL, None)]

    def await_ticks(self) -> None:
        """The tasks run in the process that answers."""
        wait_until(lambda: self.server.http.get("/healthz").is_success, "the server to be healthy")

    def _stay_down(self) -> None:
        time.sleep(self.rng.uniform(0, LONGEST_OUTAGE_SECONDS))

    def _kill_web(self) -> None:
        self.server.kill()
        self._stay_down()
        self.server.start()


class FullStack(Embedded):
    name = "full stack"
    faults_a_round = 9

    def __init__(self, exits: ExitStack, rng: Random, env: dict[str, str]) -> None:
        self.postgres = exits.enter_context(Postgres(durable=True))
        self.redis = exits.enter_context(Redis())
        self._database = self.postgres.new_database()
        self._beats: list[Process] = []
        self._bare_daphne = False
        super().__init__(exits, rng, env | {"DATABASE_URL": self._database, "REDIS_URL": self.redis.url})

    def start(self) -> None:
        self._worker = self.server.start_worker()
        self._add_beat()
        self.server.start("--web-only")

    def next_round(self) -> list[tuple[str, Callable[[], None] | None]]:
        middle: list[tuple[str, Callable[[], None] | None]] = [
            ("worker", self._kill_worker),
            *[("Redis", lambda: self._kill_service(self.redis))] * 2,
            *[("PostgreSQL", lambda: self._kill_service(self.postgres))] * 2,
            (STALL, None),
        ]
        self.rng.shuffle(middle)
        # The web process goes early, since the new snapshots that follow would hide a map that had drifted.
        web = "Daphne" if self._bare_daphne else "serve --web-only"
        return [("second beat", self._add_beat), (web, self._kill_web), *middle, ("beat", self._kill_beats)]

    def await_ticks(self) -> None:
        """Shows that beat, Redis and the worker have found each other again."""
        since = datetime.now(UTC)
        with psycopg.connect(self._database, autocommit=True) as connection:
            query = "SELECT 1 FROM world_heartbeat WHERE at > %s"
            try:
                wait_until(lambda: connection.execute(query, [since]).fetchone(), "a tick through Celery")
            except TimeoutError as error:
                raise TimeoutError(
                    f"{error}{''.join(map(_last_words, [self._worker, *self._beats]))}"
                ) from error

    def _kill_web(self) -> None:
        self.server.kill()
        self._stay_down()
        self._bare_daphne = not self._bare_daphne
        if self._bare_daphne:
            self.server.start_daphne()
        else:
            self.server.start("--web-only")

    def _kill_worker(self) -> None:
        self._worker.kill()
        self._worker = self.server.start_worker()

    def _add_beat(self) -> None:
        self._beats.append(self.server.start_beat())

    def _kill_beats(self) -> None:
        while self._beats:
            self._beats.pop().kill()
        self._add_beat()

    def _kill_service(self, service: Postgres | Redis) -> None:
        service.kill()
        self._stay_down()
        service.start()
