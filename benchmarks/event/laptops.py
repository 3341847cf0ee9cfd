"""The GM's laptop with its backup stick, and the spare that takes its address."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.event.clock import Clock
from benchmarks.faults.match import create_game
from tests.support.migrated import migrated_database, migrated_folder
from tests.support.server import Server
from tests.support.services import Postgres, Redis


@dataclass(frozen=True)
class Loss:
    """What the spare says may be missing."""

    said: str
    since: float
    until: float


class Laptops:
    """`server` is whichever of them serves."""

    def __init__(self, exits: ExitStack, mode: str, env: dict[str, str]) -> None:
        self._exits, self._mode = exits, mode
        self._folder = Path(exits.enter_context(TemporaryDirectory(prefix="zonekeeper-event-")))
        self._stick = self._folder / "stick"
        self._stick.mkdir()
        self.clock = Clock(self._folder)
        self.outages: list[tuple[float, float]] = []
        self.loss: Loss | None = None
        self._logs: list[str] = []
        self._services: list[Postgres | Redis] = []
        env = env | self.clock.env | {"ZONEKEEPER_BACKUP_DIR": str(self._stick)}
        self.server = exits.enter_context(Server(self._folder / "laptop", env))
        self._install("laptop")
        create_game(self.server, self._folder)
        self.server.start()

    @property
    def log(self) -> str:
        return "".join([*self._logs, self.server.output])

    def back_up(self) -> None:
        self.server.command("backup", str(self._stick / "before-the-start.zip"))

    def kill_and_restart(self) -> None:
        with self._down():
            pass

    def move_to_spare(self) -> None:
        """As the guide says. Nothing but the stick is taken along."""
        with self._down() as died_at:
            for service in self._services:
                service.kill()
            self._install("spare")
            restored = self.server.command("restore", str(self._stick), "--replace").stdout
            (said,) = re.findall(r"Restored the backup of (\S+)\. ", restored)
            self.loss = Loss(said, self.clock.when(said), died_at)

    @contextmanager
    def _down(self) -> Iterator[float]:
        began = time.time()
        self.server.kill()
        self._logs.append(self.server.output)
        yield time.time()
        self.server.start()
        self.outages.append((began, time.time()))

    def _install(self, name: str) -> None:
        server = self.server
        server.data_dir = self._folder / name
        server.env["ZONEKEEPER_DATA_DIR"] = str(server.data_dir)
        if self._mode == "postgres":
            postgres, redis = Postgres(durable=True), Redis()
            self._services = [self._exits.enter_context(postgres), self._exits.enter_context(redis)]
            server.env |= {"DATABASE_URL": migrated_database(postgres), "REDIS_URL": redis.url}
        else:
            migrated_folder(server.data_dir)
