"""A real server with a big game on it, set up and driven through its commands and API."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from random import Random

import psutil

from benchmarks.phones import PdaPhone, Phone, Truth
from benchmarks.release import server_of
from tests.support.server import GameMaster, Player, Server
from tests.support.services import Postgres, Redis

MODES = ("embedded", "postgres")
# A square of 2 km.
SOUTH, WEST, HEIGHT, WIDTH = 50.0, 30.0, 0.018, 0.028


@dataclass
class Field:
    server: Server
    gm: GameMaster
    players: list[Player]
    # The PDA that goes with this server.
    phone: type[Phone]

    def artifacts(self) -> list[dict]:
        first = self.gm.get("artifacts?limit=1000")
        pages = (self.gm.get(f"artifacts?limit=1000&offset={at}") for at in range(1000, first["count"], 1000))
        return [one for page in (first, *pages) for one in page["items"]]

    def truth(self) -> Truth:
        """As told to a player who has no position, and so sees everything from afar."""
        return Truth(self.gm.new_player(f"Witness {time.time()}").get("me")["markers"])

    @property
    def tokens(self) -> list[str]:
        return [player.token for player in self.players]


def somewhere(rng: Random) -> tuple[float, float]:
    return SOUTH + rng.random() * HEIGHT, WEST + rng.random() * WIDTH


def add_spawns(
    server: Server, slug: str, count: int, kind: str = "Flash", starts_at: str = "", *, to: str = "artifacts"
) -> None:
    # On a metre grid, since an import takes two points within 10 cm for one.
    cells = (divmod(cell, 2000) for cell in Random(kind).sample(range(2000**2), count))
    rows = [
        f"{SOUTH + row * HEIGHT / 2000:.8f},{WEST + column * WIDTH / 2000:.8f},1,50,{starts_at}"
        for row, column in cells
    ]
    table = server.data_dir / "spawns.csv"
    table.write_text("\n".join(["latitude,longitude,delay,radius,starts_at", *rows]))
    job = server.run_beside("importfile", "--game", slug, str(table), "--as", to, "--type", kind)
    while job.running:
        time.sleep(0.1)
    assert job.stop() == 0, job.output


@contextmanager
def big_field(mode: str, players: int, spawns: int, *, released: bool = False) -> Iterator[Field]:
    """With `released`, on the code of the last release, from git."""
    with ExitStack() as stack:
        env = {}
        if mode == "postgres":
            database = stack.enter_context(Postgres(durable=True)).new_database()
            env = {"DATABASE_URL": database, "REDIS_URL": stack.enter_context(Redis()).url}
        server = stack.enter_context(server_of(released=released, env=env))
        gm = server.start().new_game("big", holdSeconds=0, inventorySlots=500)
        add_spawns(server, "big", spawns)
        with ThreadPoolExecutor(2) as pool:
            invited = list(pool.map(gm.new_player, (f"Player {number}" for number in range(players))))
        yield Field(server, gm, invited, PdaPhone)
        if "Traceback" in server.output:
            print(server.output[-3000:])


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def milliseconds(values: Sequence[float]) -> str:
    return ", ".join(
        f"p{round(100 * share)} {1000 * percentile(values, share):.0f} ms" for share in (0.5, 0.95, 0.99)
    )
