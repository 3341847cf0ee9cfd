"""Three things that were slow for a GM, on a real server of each version, with the same data."""

import argparse
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from benchmarks.field import add_spawns, megabytes
from benchmarks.release import VERSIONS, server_of
from tests.support.server import SPOT, GameMaster, Server

EVENTS, ARTIFACTS, MORE_POINTS, TRADERS, LINES = 1_000_000, 10_000, 10_000, 100, 100
PASSWORD = "a benchmark's password"
POINTS_PAGE = "/admin/spawns/spawnpoint/"


def build(folder: Path, events: int) -> None:
    """By the release, so that both versions open it. Its old game has 1,000 NPC points already."""
    with server_of(released=True) as server:
        code = "import django; django.setup(); from benchmarks.admin_walk.old_game import main; main()"
        env = server.env | {"DJANGO_SETTINGS_MODULE": "game.settings"}
        command = [sys.executable, "-c", code, str(events), str(ARTIFACTS)]
        subprocess.run(command, cwd=server.cwd, env=env, check=True, capture_output=True)
        shutil.copytree(server.data_dir, folder)


def open_copy(server: Server, data: Path) -> GameMaster:
    shutil.copytree(data, server.data_dir, dirs_exist_ok=True)
    # The upgrade may take longer than a start is given.
    subprocess.run(
        [*server.program, "migrate"], cwd=server.cwd, env=server.env, check=True, capture_output=True
    )
    return server.game_master(server.start().python("print(Game.objects.get().slug)"))


def sign_in(server: Server) -> httpx.Client:
    server.python(f"User.objects.create_superuser('bench', password={PASSWORD!r})")
    browser = server.new_client()
    browser.timeout = httpx.Timeout(900)
    browser.get("/admin/login/")
    post(browser, "/admin/login/", {"username": "bench", "password": PASSWORD})
    return browser


def post(browser: httpx.Client, address: str, form: dict) -> httpx.Response:
    return browser.post(address, data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def delete_points(browser: httpx.Client, gm: GameMaster) -> None:
    """As a GM does: select all, confirm, and again for what one deletion leaves."""
    while points := gm.get("spawn-points?limit=1")["items"]:
        chosen = {"action": "delete_selected", "_selected_action": points[0]["id"]}
        question = post(browser, POINTS_PAGE, chosen | {"select_across": "1", "index": "0"}).text
        keys = re.findall(r'name="_selected_action" value="([^"]+)"', question)
        assert post(browser, POINTS_PAGE, chosen | {"_selected_action": keys, "post": "yes"}).is_redirect


def open_market(gm: GameMaster) -> None:
    items = [gm.post("artifact-types", {"name": f"Ware {number}", "value": 10}) for number in range(LINES)]
    stock = [{"itemId": item["id"], "price": 20, "count": 5} for item in items]
    # Each answer names the whole market's flaws, so they are stocked by the database.
    gm.post("traders", {"name": "Seller", "stock": stock, **SPOT})
    gm.server.python(
        "first = Trader.objects.get(name='Seller'); lines = list(first.stock.values())\n"
        f"for number in range({TRADERS - 1}):\n"
        "    one = Trader.objects.create(game=first.game, name=f'Seller {number}', latitude=1, longitude=1)\n"
        "    Stock.objects.bulk_create(Stock(**line | {'id': None, 'trader_id': one.pk}) for line in lines)"
    )


def report(name: str, server: Server, work: Callable[[], object]) -> None:
    process = psutil.Process(server.process.pid)
    cpu, memory, started = sum(process.cpu_times()[:2]), megabytes(server), time.perf_counter()
    work()
    seconds, cpu = time.perf_counter() - started, sum(process.cpu_times()[:2]) - cpu
    print(f"  {name}: {seconds:.2f} s, {cpu:.2f} s of CPU, {megabytes(server) - memory:+.0f} MB", flush=True)


def measure(data: Path, *, released: bool) -> None:
    with server_of(released=released, env={"ZONEKEEPER_BACKUP_MINUTES": "0"}) as server:
        gm, browser = open_copy(server, data), sign_in(server)
        open_market(gm)
        add_spawns(server, gm.slug, MORE_POINTS, "Dog 1", to="npcs")
        report(f"listing {TRADERS} traders of {LINES} lines", server, lambda: gm.get("traders?limit=1000"))
        report("Analytics", server, lambda: browser.get("/admin/analytics/").raise_for_status())
        count = gm.get("spawn-points?limit=1")["count"]
        report(f"deleting {count:,} NPC points", server, lambda: delete_points(browser, gm))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="reuse the game that was built there")
    parser.add_argument("--only", choices=VERSIONS.values())
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not (data := options.keep or Path(scratch, "data")).exists():
            build(data, EVENTS)
        for released, name in VERSIONS.items():
            if options.only in (None, name):
                print(f"{name}, with {EVENTS:,} events", flush=True)
                measure(data, released=released)


if __name__ == "__main__":
    main()
