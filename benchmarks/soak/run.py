"""A day of play on a real server, sampled as it goes and checked at its end."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from benchmarks.faults import checks
from benchmarks.faults.match import create_game
from benchmarks.faults.results import current_commit
from benchmarks.soak.day import Day
from benchmarks.soak.gauges import Gauges, Sample, Trend, trends
from tests.support.server import Server
from tests.support.services import Postgres, Redis

SAMPLE_EVERY_SECONDS, FEWEST_SAMPLES, COLUMN = 60, 8, 11
# Long enough for the last timed message to go out.
CLOSING_SECONDS = 3


@dataclass
class Host:
    server: Server
    pids: list[int]
    sizes: Callable[[], Sample]


def run(mode: str, players: int, seconds: float, seed: int) -> tuple[list[Trend], list[str]]:
    with ExitStack() as exits:
        folder = Path(exits.enter_context(TemporaryDirectory(prefix="zonekeeper-soak-")))
        host = (_embedded if mode == "embedded" else _postgres)(exits, folder)
        print(f"{mode}, {players} players, {seconds / 60:g} minutes, on {current_commit()}", flush=True)
        day = exits.enter_context(Day(host.server, seed, players, seconds))
        found = list(trends(_sample(day, Gauges(host.pids, day.links[1:], host.sizes))))
        print("The second quarter's median, against the last one's:", *found, sep="\n  ")
        print(", ".join(f"{name}: {count}" for name, count in sorted(day.figures().items())), flush=True)
        _check(day)
        return found, day.violations


def _sample(day: Day, gauges: Gauges) -> list[Sample]:
    count = max(round(day.seconds / SAMPLE_EVERY_SECONDS), FEWEST_SAMPLES)
    samples: list[Sample] = []
    found = 0
    for number in range(1, count + 1):
        time.sleep(max(day.seconds * number / count - day.elapsed, 0))
        clock = {"minute": day.elapsed / 60, "game hour": day.game_hours}
        told, found = found, len(day.violations)
        samples.append(clock | gauges.read() | {"violations": found})
        if number == 1:
            print("".join(f"{name:>{COLUMN}}" for name in samples[0]))
        print("".join(f"{value:{COLUMN}.1f}" for value in samples[-1].values()), flush=True)
        if found > told:
            print(f"VIOLATION {day.violations[told]}", flush=True)
    return samples


def _check(day: Day) -> None:
    with day.at_rest():
        time.sleep(CLOSING_SECONDS)
        # No shelf may be restocked between two readings.
        day.gm.fast_forward(600)
        problems = list(checks.audit(day.server))
        print(f"audit: {f'{len(problems)} problems' if problems else 'in order'}", flush=True)
        day.violations.extend([*problems, *checks.maps(day.bots)])
        day.domination.stop()
        events = checks.history(day.server)
        day.violations.extend(checks.books(day, events))
        print(
            f"Compared {len(day.bots)} maps with snapshots, and the players' books with {len(events)} events"
        )
    if "Traceback" in (output := day.server.output):
        day.violations.append(f"The server logged an error: {output[output.index('Traceback') :][:3000]}")


def _embedded(exits: ExitStack, folder: Path) -> Host:
    server = exits.enter_context(Server(folder / "data"))
    create_game(server, folder)

    def sizes() -> Sample:
        (log,) = server.data_dir.glob("*-wal")
        database = log.with_name(log.name.removesuffix("-wal"))
        return {"WAL MB": log.stat().st_size / 1e6, "data MB": database.stat().st_size / 1e6}

    return Host(server, [server.start().process.pid], sizes)


def _postgres(exits: ExitStack, folder: Path) -> Host:
    postgres, redis = exits.enter_context(Postgres(durable=True)), exits.enter_context(Redis())
    env = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    server = exits.enter_context(Server(folder / "data", env))
    create_game(server, folder)

    def sizes() -> Sample:
        query = "SELECT sum(size), pg_database_size(current_database()) FROM pg_ls_waldir()"
        with psycopg.connect(env["DATABASE_URL"]) as connection:
            ((log, database),) = connection.execute(query)
        return {"WAL MB": int(log) / 1e6, "data MB": database / 1e6}

    return Host(server, [one.process.pid for one in (server.start(), postgres, redis)], sizes)
