"""Times `rehearse` for 200 players, 24 h and 500 spawns, and pickups beside it.

python -m benchmarks.rehearsal
"""

import logging
import resource
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.config_load import run
from tests.support.server import GameMaster, Server

# Artifacts, NPC points and collectibles.
FIELDS = {"artifacts": (500, 0, 0), "mixed": (300, 100, 100)}


def build(slug: str) -> None:
    """Runs in `shell`. Half of the artifact types are in no quest, so that nobody ever rests."""
    from tests.support import areas, factories, npcs, rooms
    from world.geometry import random_place

    logging.disable(logging.INFO)
    rng, game = Random(1), factories.make_game(slug)
    areas.make_area(game, "boundary", -1000, -1000, 1000, 1000)
    artifacts, points, collectibles = FIELDS[slug]
    for n in range(artifacts):
        factories.make_artifact(
            game, random_place(factories.HERE, 990, rng), f"Type {n % 10}", respawn_enabled=True
        )
    for _point in range(points):
        npcs.make_point(game, random_place(factories.HERE, 990, rng), respawn_jitter_seconds=30)
    for n in range(collectibles):
        rooms.make_collectible(game, room=n // 10, number=n % 10, variance=10)
    for n in range(5):
        factories.make_quest(game, {f"Type {n}": 3 + 2 * n})


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def time_pickups(gm: GameMaster) -> str:
    player, times = gm.new_player(), []
    for artifact in [gm.spawn() for _ in range(100)]:
        started = time.perf_counter()
        player.pick_up(artifact)
        times.append(1000 * (time.perf_counter() - started))
    return f"median {statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(folder, "migrate")
        for slug in FIELDS:
            run(folder, "shell", "--command", f"from benchmarks.rehearsal import build; build({slug!r})")
            before = processor_seconds()
            seconds = run(folder, "rehearse", "--game", slug, "--players", "200", "--hours", "24", "--json")
            print(f"{slug}: {seconds:.1f} s, of which {processor_seconds() - before:.1f} s on a processor")
        with Server(folder).start() as server:
            gm = server.game_master("mixed")
            gm.call("PATCH", "game", {"holdSeconds": 0, "inventorySlots": 500})
            print(f"pickups alone: {time_pickups(gm)}")
            server.run_beside("rehearse", "--game", "mixed", "--players", "2000", "--hours", "168")
            print(f"pickups beside a rehearsal: {time_pickups(gm)}")


if __name__ == "__main__":
    main()
