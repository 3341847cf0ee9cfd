"""A whole event's load: every player walking and reporting, while artifacts are taken and come back."""

import argparse
import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import datetime

import psutil

from benchmarks import rich_game
from benchmarks.crowd import Crowd
from benchmarks.errands import Errands
from benchmarks.field import MODES, Field, big_field, megabytes, milliseconds
from benchmarks.release import RELEASED
from tests.support.server import Server

GAMES = ("released", "plain", "rich")
# By then every phone has a position, and the server has done with their arrival.
WARM_UP_SECONDS = 10

# When each timer was due and when it fired, from the game's own history.
LATENESS = """
import json
events = Event.objects.filter(kind__in=["artifact.picked_up", "artifact.respawned"]).order_by("number")
print(json.dumps([[e.subject_id, e.data.get("respawn_at"), e.at.isoformat()] for e in events]))
"""


def processor_seconds(servers: list[Server]) -> list[float]:
    """Of each web process, then of all else that serves, then of this client."""
    me, web = psutil.Process(), [psutil.Process(server.process.pid) for server in servers]
    rest = 0.0
    for process in set(me.children(recursive=True)) - set(web):
        with suppress(psutil.NoSuchProcess):
            rest += sum(process.cpu_times()[:4])
    return [*(sum(one.cpu_times()[:2]) for one in web), rest, sum(me.cpu_times()[:2])]


def megabytes_in_all() -> float:
    """The database and Celery too. Pages that they share count once."""
    return sum(one.memory_full_info().pss for one in psutil.Process().children(recursive=True)) / 1e6


async def play(field: Field, servers: list[Server], game: str, options: argparse.Namespace) -> float:
    crowd, memory = Crowd(field.phone, field.tokens), []
    players = [player.through(servers[at % len(servers)]) for at, player in enumerate(field.players)]
    with ThreadPoolExecutor(32) as pool:
        errands = Errands(crowd, players, pool)
        route, meanwhile = errands.route(field.artifacts(), options.seconds), []
        if game == "rich":
            meanwhile.append(rich_game.trade(errands, rich_game.open_shops(field, errands)))
        if game != "released":
            meanwhile.append(
                errands.renew_copies([one["tag"] for one in players[0].post("circles", {})["markers"]])
            )
        await crowd.connect([server.port for server in servers])
        walking = asyncio.create_task(crowd.walk(options.fix_every))
        await asyncio.sleep(WARM_UP_SECONDS)
        print("  playing", flush=True)
        before, started = processor_seconds(servers), time.perf_counter()
        tasks, picking = (
            list(map(asyncio.create_task, meanwhile)),
            asyncio.create_task(errands.pick_up(route)),
        )
        while not picking.done():
            await asyncio.wait([picking], timeout=options.seconds / 5)
            memory.append(max(map(megabytes, servers)))
        took = time.perf_counter() - started
        busy = [
            100 * (now - then) / took for then, now in zip(before, processor_seconds(servers), strict=True)
        ]
        in_all = await asyncio.to_thread(megabytes_in_all)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*errands.started)
    await asyncio.to_thread(field.gm.post, "game/pause")
    await asyncio.sleep(5)
    walking.cancel()
    truth, sent_at = await asyncio.to_thread(field.truth), picking.result()
    await asyncio.sleep(5)

    delays = [crowd.goings[marker_id][1] - moment for marker_id, moment in sent_at.items()]
    told = sum(crowd.goings[marker_id][0] for marker_id in sent_at) / len(sent_at)
    print(f"  pickup to the last map, {len(delays)} pickups on {told:.0f} maps each: {milliseconds(delays)}")
    lost = sum(phone.lost for phone in crowd.phones)
    print(f"  wrong maps at the end: {crowd.wrong_maps(truth)}; sockets lost: {lost}")
    print(
        f"  MB a web process, over the run: {', '.join(f'{one:.0f}' for one in memory)}; in all {in_all:.0f}"
    )
    *web, rest, client = (f"{one:.0f}%" for one in busy)
    print(f"  CPU, of one core: web {', '.join(web)}; the rest of the server {rest}; this client {client}")
    await crowd.hang_up()
    return sum(busy[:-1])


def lateness(server: Server) -> list[float]:
    due, late = {}, []
    for artifact_id, due_at, at in json.loads(server.python(LATENESS)):
        if due_at:
            due[artifact_id] = datetime.fromisoformat(due_at)
        else:
            late.append((datetime.fromisoformat(at) - due[artifact_id]).total_seconds())
    return late


def run(game: str, options: argparse.Namespace) -> float:
    """The server's CPU, in per cent of a core."""
    print(
        f"{game}: {options.mode}, {options.players} players, {options.processes} web process(es)", flush=True
    )
    with (
        big_field(options.mode, options.players, 5000, released=game == "released") as field,
        ExitStack() as stack,
    ):
        if game == "rich":
            rich_game.enrich(field)
        siblings = (stack.enter_context(field.server.sibling()) for _ in range(options.processes - 1))
        servers = [field.server, *(one.start("--web-only") for one in siblings)]
        busy = asyncio.run(play(field, servers, game, options))
        if late := lateness(field.server):
            print(f"  respawn lateness, {len(late)} respawns: {milliseconds(late)}")
    return busy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, default="embedded")
    parser.add_argument("--game", choices=GAMES, action="append", help=f"released: plain, on {RELEASED}")
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--fix-every", type=float, default=2, help="seconds")
    parser.add_argument("--seconds", type=int, default=120)
    options = parser.parse_args()
    busy = {game: run(game, options) for game in options.game or GAMES}
    for game, other in (("plain", "released"), ("rich", "plain")):
        if game in busy and other in busy:
            print(f"server CPU, {game} against {other}: {busy[game] / busy[other]:.2f}")


if __name__ == "__main__":
    main()
