"""A whole event's load: every player walking and reporting, while artifacts are taken and come back."""

import argparse
import asyncio
import json
import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from random import Random

import psutil

from benchmarks.crowd import Crowd
from benchmarks.field import MODES, Field, big_field, megabytes, milliseconds, somewhere
from tests.support.server import Player, Server

FIX_EVERY_SECONDS = 2
PICKUPS_A_SECOND = 5
STEP_DEGREES = 2.5e-5

# When each timer was due and when it fired, from the game's own history.
LATENESS = """
import json
events = Event.objects.filter(kind__in=["artifact.picked_up", "artifact.respawned"]).order_by("number")
print(json.dumps([[e.subject_id, e.data.get("respawn_at"), e.at.isoformat()] for e in events]))
"""


async def walk(crowd: Crowd) -> None:
    rng = Random(2)
    walkers = [[*somewhere(rng), rng.uniform(0, math.tau)] for _ in crowd.phones]
    started, sent = time.perf_counter(), 0
    while True:
        while sent < (time.perf_counter() - started) / FIX_EVERY_SECONDS * len(walkers):
            walker = walkers[sent % len(walkers)]
            walker[0] += STEP_DEGREES * math.cos(walker[2])
            walker[1] += STEP_DEGREES * math.sin(walker[2]) * 1.5
            fix = b'{"type":"location","latitude":%.6f,"longitude":%.6f,"accuracy":8}' % (
                walker[0],
                walker[1],
            )
            crowd.phones[sent % len(walkers)].send(fix)
            sent += 1
        await asyncio.sleep(0.01)


def pick_up(player: Player, artifact: dict) -> float:
    """When the finishing request was sent."""
    player.extract("start", artifact).raise_for_status()
    sent_at = time.perf_counter()
    player.extract("complete", artifact).raise_for_status()
    return sent_at


async def play(field: Field, servers: list[Server], seconds: int) -> None:
    crowd, loop, share = Crowd(), asyncio.get_running_loop(), len(field.players) // len(servers)
    artifacts = field.artifacts()
    for number, server in enumerate(servers):
        await crowd.connect(server.port, field.tokens[number * share : (number + 1) * share])
    walking, started, requests, memory = asyncio.create_task(walk(crowd)), time.perf_counter(), {}, []
    processes = [psutil.Process(server.process.pid) for server in servers] + [psutil.Process()]
    for process in processes:
        process.cpu_percent()
    with ThreadPoolExecutor(32) as pool:
        for number, artifact in enumerate(artifacts[: seconds * PICKUPS_A_SECOND]):
            await asyncio.sleep(started + number / PICKUPS_A_SECOND - time.perf_counter())
            player = field.players[number % len(field.players)].through(servers[number % len(servers)])
            requests[artifact["markerId"]] = loop.run_in_executor(pool, pick_up, player, artifact)
            if (number + 1) % (seconds * PICKUPS_A_SECOND // 5) == 0:
                memory.append(max(map(megabytes, servers)))
        busy = [f"{process.cpu_percent():.0f}%" for process in processes]
        sent_at = {marker_id: await request for marker_id, request in requests.items()}
    await asyncio.to_thread(field.gm.post, "game/pause")
    await asyncio.sleep(15)
    truth = await asyncio.to_thread(field.true_digest)
    walking.cancel()

    missed = sum(len(crowd.phones) - crowd.seen_going[marker_id] for marker_id in sent_at)
    delays = [crowd.last_seen_going[marker_id] - moment for marker_id, moment in sent_at.items()]
    print(f"  pickup to the last map, {len(delays)} pickups: {milliseconds(delays)}")
    print(f"  messages lost: {missed}; sockets lost: {sum(phone.lost for phone in crowd.phones)}")
    print(f"  wrong maps at the end: {sum(phone.digest != truth for phone in crowd.phones)}")
    print(f"  MB a web process, at each fifth of the run: {', '.join(f'{one:.0f}' for one in memory)}")
    print(f"  CPU, of one core: web {', '.join(busy[:-1])}; this client {busy[-1]}")
    crowd.hang_up()


def lateness(server: Server) -> list[float]:
    due, late = {}, []
    for artifact_id, due_at, at in json.loads(server.python(LATENESS)):
        if due_at:
            due[artifact_id] = datetime.fromisoformat(due_at)
        else:
            late.append((datetime.fromisoformat(at) - due[artifact_id]).total_seconds())
    return late


def run(mode: str, players: int = 1000, processes: int = 1, seconds: int = 300) -> None:
    print(f"{mode}, {players} players, {processes} web process(es), {seconds} s")
    with big_field(mode, players, 5000) as field, ExitStack() as stack:
        others = [
            stack.enter_context(field.server.sibling()).start("--web-only") for _ in range(processes - 1)
        ]
        asyncio.run(play(field, [field.server, *others], seconds))
        if late := lateness(field.server):
            print(f"  respawn lateness, {len(late)} respawns: {milliseconds(late)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, action="append")
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args()
    for mode in options.mode or MODES:
        run(mode, options.players, options.processes, options.seconds)


if __name__ == "__main__":
    main()
