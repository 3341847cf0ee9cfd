"""The two ways to run Zonekeeper, and the faults that each can suffer."""

import contextlib
import os
import signal
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.faults.disk import Disk
from benchmarks.faults.match import Match, create_game
from tests.support.migrated import migrated_database, migrated_folder
from tests.support.server import Server
from tests.support.services import Postgres, Process, Redis, wait_until

STALL, LOST_ANSWERS, POWER_CUT = "stalled client", "lost answers", "power cut"
FAULTS_A_ROUND = 16
LONGEST_OUTAGE_SECONDS = 0.5
FREEZE_SECONDS = (0.2, 1.5)
# As when a laptop's lid is shut: longer than a socket's, a claim's and a query's patience.
LONG_FREEZE_SECONDS, LONG_FREEZE_EVERY = 35, 18


def _last_words(process: Process) -> str:
    state = "runs" if process.running else "has ended"
    return f"\n{' '.join(process.command)} {state}:\n{process.output[-4000:]}"


class PostgresOnDisk(Postgres):
    def mount(self) -> Disk:
        """Once it runs, since initdb syncs nothing here."""
        disk = Disk(self.folder / "data")
        self._options["env"] = os.environ | disk.env
        self.restart()
        return disk


class Embedded:
    name = "embedded"

    def __init__(self, exits: ExitStack, rng: Random, env: dict[str, str]) -> None:
        self.rng = rng
        self.figures: Counter[str] = Counter()
        self._freezes = 0
        folder = Path(exits.enter_context(TemporaryDirectory(prefix="zonekeeper-faults-")))
        self.server = exits.enter_context(Server(folder / "data", env))
        self._make_database()
        create_game(self.server, folder)
        self._disk = self._mount()
        self.start()

    def start(self) -> None:
        self.server.start()

    def faults(self, match: Match) -> dict[str, Callable[[], None]]:
        return {
            STALL: match.stall_a_phone,
            LOST_ANSWERS: match.lose_answers,
            POWER_CUT: self._cut_power,
            "killed server": self._kill_web,
            "frozen server": lambda: self._freeze(self.server.process),
        }

    def next_round(self) -> list[str]:
        restarts = ["killed server", POWER_CUT] * 3
        others = ["frozen server", LOST_ANSWERS] * 4 + [STALL] * 2
        self.rng.shuffle(others)
        # Restarts go early, since the new snapshots that follow would hide a map that had drifted.
        early = [*restarts, *others[:4]]
        self.rng.shuffle(early)
        return [*early, *others[4:]]

    def await_ticks(self) -> None:
        """The tasks run in the process that answers."""
        wait_until(lambda: self.server.http.get("/healthz").is_success, "the server to be healthy")

    def _make_database(self) -> None:
        migrated_folder(self.server.data_dir)

    def _mount(self) -> Disk:
        disk = Disk(self.server.data_dir)
        self.server.env |= disk.env
        return disk

    def _stay_down(self) -> None:
        time.sleep(self.rng.uniform(0, LONGEST_OUTAGE_SECONDS))

    def _kill_web(self) -> None:
        self.server.kill()
        self._stay_down()
        self.server.start()

    def _cut_power(self) -> None:
        self.server.kill()
        self.figures["unsynced writes dropped"] += self._disk.drop_unsynced()
        self.server.start()

    def _freeze(self, process: Process) -> None:
        self._freezes += 1
        is_long = self._freezes % LONG_FREEZE_EVERY == 0
        self.figures["long freezes"] += is_long
        with ExitStack() as thaw:

            def stop(pid: int) -> None:
                _signal(pid, signal.SIGSTOP)
                thaw.callback(_signal, pid, signal.SIGCONT)

            # The parent first, so that it starts no more children.
            stop(process.pid)
            for child in process.children():
                stop(child)
            time.sleep(LONG_FREEZE_SECONDS if is_long else self.rng.uniform(*FREEZE_SECONDS))


def _signal(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


class FullStack(Embedded):
    name = "full stack"

    def __init__(self, exits: ExitStack, rng: Random, env: dict[str, str]) -> None:
        self.postgres = exits.enter_context(PostgresOnDisk(durable=True))
        self.redis = exits.enter_context(Redis())
        self._beats: list[Process] = []
        self._bare_daphne = False
        super().__init__(exits, rng, env)

    def start(self) -> None:
        self._worker = self.server.start_worker()
        self._add_beat()
        self.server.start("--web-only")

    def faults(self, match: Match) -> dict[str, Callable[[], None]]:
        return {
            STALL: match.stall_a_phone,
            LOST_ANSWERS: match.lose_answers,
            POWER_CUT: self._cut_power,
            "serve --web-only": self._kill_web,
            "Daphne": self._kill_web,
            "worker": self._kill_worker,
            "beat": self._kill_beats,
            "second beat": self._add_beat,
            "Redis": partial(self._kill_service, self.redis),
            "PostgreSQL": partial(self._kill_service, self.postgres),
            "frozen server": lambda: self._freeze(self.server.process),
            "frozen worker": lambda: self._freeze(self._worker),
            "frozen Redis": lambda: self._freeze(self.redis.process),
            "frozen PostgreSQL": lambda: self._freeze(self.postgres.process),
        }

    def next_round(self) -> list[str]:
        frozen = [f"frozen {name}" for name in ("server", "worker", "Redis", "PostgreSQL")]
        middle = ["worker", "Redis", "Redis", "PostgreSQL", POWER_CUT, *frozen, *[LOST_ANSWERS, STALL] * 2]
        self.rng.shuffle(middle)
        return ["second beat", "Daphne" if self._bare_daphne else "serve --web-only", *middle, "beat"]

    def await_ticks(self) -> None:
        """Shows that beat, Redis and the worker have found each other again."""
        since = datetime.now(UTC)
        with psycopg.connect(self.server.env["DATABASE_URL"], autocommit=True) as connection:
            query = "SELECT 1 FROM world_heartbeat WHERE at > %s"
            try:
                wait_until(lambda: connection.execute(query, [since]).fetchone(), "a tick through Celery")
            except TimeoutError as error:
                raise TimeoutError(
                    f"{error}{''.join(map(_last_words, [self._worker, *self._beats]))}"
                ) from error

    def _make_database(self) -> None:
        self.server.env |= {"DATABASE_URL": migrated_database(self.postgres), "REDIS_URL": self.redis.url}

    def _mount(self) -> Disk:
        return self.postgres.mount()

    def _cut_power(self) -> None:
        """That of the database's machine."""
        self.postgres.kill()
        self.figures["unsynced writes dropped"] += self._disk.drop_unsynced()
        self.postgres.start()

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
