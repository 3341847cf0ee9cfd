"""Times `rehearse` for 200 players, 24 h and 500 spawns, and pickups beside it.

python -m benchmarks.rehearsal
"""

import logging
import resource
import signal
import statistics
import tempfile
import time
from itertools import cycle
from pathlib import Path
from random import Random

import psutil

from benchmarks.config_load import run
from tests.support.server import GameMaster, Server
from world.geo.geometry import Place, random_place

CENTER = Place(50.12345678, 30.45678912)
# Artifacts, NPC points and collectibles.
FIELDS = {"artifacts": (500, 0, 0), "mixed": (300, 100, 100)}
LARGEST = {"_game": "mixed", "players": 2000, "hours": 168, "seed": 1}


def build(slug: str) -> None:
    """Runs in `shell`. Half of the artifact types are in no quest, so that nobody ever rests."""
    from tests.support import areas, factories, npcs, rooms
    from world.areas.actions import save_area
    from world.models import Area

    logging.disable(logging.INFO)
    rng, game = Random(1), factories.make_game(slug)
    save_area(
        area=Area(game=game), kind="boundary", geometry=areas.box(-1000, -1000, 1000, 1000, around=CENTER)
    )
    artifacts, points, collectibles = FIELDS[slug]
    for n in range(artifacts):
        factories.make_artifact(game, random_place(CENTER, 990, rng), f"Type {n % 10}", respawn_enabled=True)
    for _point in range(points):
        npcs.make_point(game, random_place(CENTER, 990, rng), respawn_jitter_seconds=30)
    for n in range(collectibles):
        rooms.make_collectible(game, room=n // 10, number=n % 10, variance=10)
    for n in range(5):
        factories.make_quest(game, {f"Type {n}": 3 + 2 * n})


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def start_from_the_admin(server: Server) -> psutil.Process:
    http, password = server.http, server.output.partition("Password: ")[2].split()[0]
    http.get("/admin/login/")
    for page, fields in [("login", {"username": "gm", "password": password}), ("rehearsal", LARGEST)]:
        http.post(f"/admin/{page}/", data={**fields, "csrfmiddlewaretoken": http.cookies["csrftoken"]})
    (child,) = psutil.Process(server.process.pid).children()
    return child


def time_pickups(gm: GameMaster, rehearsal: psutil.Process, where: str) -> None:
    """The rehearsal is suspended for every other pickup, so that other load falls on both cases alike."""
    player = gm.new_player()
    times: dict[signal.Signals, list[float]] = {signal.SIGSTOP: [], signal.SIGCONT: []}
    for turn, artifact in zip(cycle(times), [gm.spawn(**CENTER._asdict()) for _ in range(300)]):
        rehearsal.send_signal(turn)
        started = time.perf_counter()
        player.pick_up(artifact)
        times[turn].append(1000 * (time.perf_counter() - started))
    assert rehearsal.status() != psutil.STATUS_ZOMBIE, "the rehearsal ended before the pickups did"
    rehearsal.kill()
    for case, found in zip(("alone", f"beside a rehearsal {where}"), times.values(), strict=True):
        p95 = statistics.quantiles(found, n=20)[-1]
        print(f"pickups {case}: median {statistics.median(found):.0f} ms, p95 {p95:.0f} ms")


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
            time_pickups(gm, start_from_the_admin(server), "from the admin")
            command = server.run_beside("rehearse", "--game", "mixed", "--players", "2000", "--hours", "168")
            time_pickups(gm, psutil.Process(command.pid), "from a terminal")


if __name__ == "__main__":
    main()
