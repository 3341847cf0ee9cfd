"""From one request to the last of 1,000 sockets, and from 1,000 dropped sockets to 1,000 true maps."""

import asyncio
import sys
import time
from collections.abc import Callable
from statistics import median

import httpx

from benchmarks.crowd import Crowd
from benchmarks.field import MODES, Field, big_field, megabytes
from tests.support.server import ROOT, clean_environment
from tests.support.services import HOST, Process, Redis, free_port

SOCKETS, ROUNDS = 1000, 30


async def time_rounds(crowd: Crowd, marker_ids: list[str], trigger: Callable[[int], object]) -> float:
    seconds = []
    for number, marker_id in enumerate(marker_ids):
        await asyncio.sleep(0.25)
        started = time.perf_counter()
        await asyncio.to_thread(trigger, number)
        seconds.append(await crowd.until_all_saw_go(marker_id) - started)
    return median(seconds) * 1000


async def baseline(*arguments: str) -> float:
    port, crowd = free_port(), Crowd()
    command = [sys.executable, "-m", "benchmarks.baselines", port, *arguments]
    process = Process(command, cwd=ROOT, env=clean_environment())
    try:
        with httpx.Client(
            base_url=f"http://{HOST}:{port}", trust_env=False, transport=httpx.HTTPTransport(retries=6)
        ) as http:
            http.get("/ready")
            for _ in range(SOCKETS // 50):
                await crowd.connect(port, [""] * 50, wait_for_snapshots=False)
            ids = [f"{port}-{number}" for number in range(ROUNDS)]
            return await time_rounds(crowd, ids, lambda number: http.get(f"/{ids[number]}"))
    finally:
        crowd.hang_up()
        process.kill()


async def zonekeeper(field: Field) -> float:
    crowd, artifacts, truth = Crowd(), field.artifacts()[:ROUNDS], field.true_digest()
    await crowd.connect(field.server.port, field.tokens)
    crowd.hang_up()
    started = time.perf_counter()
    await crowd.connect(field.server.port, field.tokens)
    took, true_maps = time.perf_counter() - started, sum(phone.digest == truth for phone in crowd.phones)
    print(f"  all reconnect at once: {true_maps} true maps in {took:.1f} s, {megabytes(field.server):.0f} MB")

    for player, artifact in zip(field.players, artifacts, strict=False):
        await asyncio.to_thread(player.extract, "start", artifact)
    await asyncio.sleep(1)
    ids = [artifact["markerId"] for artifact in artifacts]
    result = await time_rounds(
        crowd, ids, lambda number: field.players[number].extract("complete", artifacts[number])
    )
    crowd.hang_up()
    return result


def main() -> None:
    with Redis() as redis:
        stock, bare = asyncio.run(baseline(redis.url)), asyncio.run(baseline())
    print(f"stock Channels consumer: {stock:.0f} ms; bare websockets.broadcast: {bare:.1f} ms")
    for mode in MODES:
        print(mode)
        with big_field(mode, SOCKETS, 5000) as field:
            ours = asyncio.run(zonekeeper(field))
        print(f"  pickup: {ours:.0f} ms, {stock / ours:.1f} x faster than stock, {ours / bare:.1f} x bare")


if __name__ == "__main__":
    main()
