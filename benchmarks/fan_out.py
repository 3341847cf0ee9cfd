"""From one request to the last of 1,000 idle sockets that all see it."""

import asyncio
import math
import sys
import time
from collections.abc import Callable
from statistics import median

import httpx

from benchmarks.crowd import Crowd
from benchmarks.field import HEIGHT, MODES, SOUTH, WEST, WIDTH, Field, big_field
from benchmarks.phones import Phone, WholePhone
from benchmarks.release import VERSIONS
from tests.support.server import ROOT, clean_environment
from tests.support.services import HOST, Process, Redis, free_port

SOCKETS, ROUNDS = 1000, 30
MIDDLE = SOUTH + HEIGHT / 2, WEST + WIDTH / 2


async def time_rounds(crowd: Crowd, marker_ids: list[str], trigger: Callable[[int], object]) -> float:
    seconds = []
    for number, marker_id in enumerate(marker_ids):
        await asyncio.sleep(0.25)
        started = time.perf_counter()
        await asyncio.to_thread(trigger, number)
        seconds.append(await crowd.until_all_saw_go(marker_id) - started)
    return median(seconds) * 1000


async def baseline(*arguments: str) -> float:
    port, crowd = free_port(), Crowd(WholePhone, [""] * SOCKETS)
    command = [sys.executable, "-m", "benchmarks.baselines", port, *arguments]
    process = Process(command, cwd=ROOT, env=clean_environment())
    try:
        with httpx.Client(
            base_url=f"http://{HOST}:{port}", trust_env=False, transport=httpx.HTTPTransport(retries=6)
        ) as http:
            http.get("/ready")
            await crowd.connect([port], at_once=50, wait_for_maps=False)
            ids = [f"{port}-{number}" for number in range(ROUNDS)]
            return await time_rounds(crowd, ids, lambda number: http.get(f"/{ids[number]}"))
    finally:
        await crowd.hang_up()
        process.kill()


async def zonekeeper(field: Field, kind: type[Phone]) -> float:
    crowd, lying = Crowd(kind, field.tokens, MIDDLE), [one for one in field.artifacts() if one["markerId"]]
    artifacts = sorted(lying, key=lambda one: math.dist(MIDDLE, (one["latitude"], one["longitude"])))[:ROUNDS]
    await crowd.connect([field.server.port])
    for player, artifact in zip(field.players, artifacts, strict=False):
        await asyncio.to_thread(player.extract, "start", artifact)
    await asyncio.sleep(1)
    ids = [artifact["markerId"] for artifact in artifacts]
    result = await time_rounds(
        crowd, ids, lambda number: field.players[number].extract("complete", artifacts[number])
    )
    await crowd.hang_up()
    return result


def main() -> None:
    with Redis() as redis:
        stock, bare = asyncio.run(baseline(redis.url)), asyncio.run(baseline())
    print(f"stock Channels consumer: {stock:.0f} ms; bare websockets.broadcast: {bare:.1f} ms")
    for mode in MODES:
        for released in VERSIONS:
            with big_field(mode, SOCKETS, 5000, released=released) as field:
                for kind in dict.fromkeys((WholePhone, field.phone)):
                    ours = asyncio.run(zonekeeper(field, kind))
                    print(
                        f"{mode}, {VERSIONS[released]}, {kind.__name__}: {ours:.0f} ms, "
                        f"{stock / ours:.1f} x faster than stock, {ours / bare:.1f} x bare"
                    )


if __name__ == "__main__":
    main()
