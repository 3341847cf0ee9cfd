"""What a true map costs: in bytes, at first and after a gap; and in time, when 1,000 phones ask at once."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.crowd import Crowd
from benchmarks.errands import Errands
from benchmarks.field import MODES, Field, big_field
from benchmarks.release import RELEASED

PHONES, GAP_SECONDS = 1000, 60
# Pickups come back after a minute. Only from then on does a gap hold as many respawns as pickups.
WARM_UP_SECONDS = 60


async def connect(crowd: Crowd, field: Field, label: str) -> None:
    """Into a paused game, so that there is one truth to compare with."""
    await asyncio.to_thread(field.gm.post, "game/pause")
    truth = await asyncio.to_thread(field.truth)
    started = time.perf_counter()
    await crowd.connect([field.server.port])
    took, sizes = time.perf_counter() - started, [phone.bytes / 1000 for phone in crowd.phones]
    print(
        f"  {label}: {took:.1f} s, {crowd.wrong_maps(truth)} wrong maps; "
        f"a phone's median {median(sizes):.1f} KB, most {max(sizes):.1f} KB",
        flush=True,
    )
    await crowd.hang_up()
    await asyncio.to_thread(field.gm.post, "game/resume")


async def measure(field: Field) -> None:
    crowd = Crowd(field.phone, field.tokens)
    await connect(crowd, field, "first connection")
    with ThreadPoolExecutor(32) as pool:
        errands = Errands(crowd, field.players, pool)
        route = errands.route(field.artifacts(), WARM_UP_SECONDS + GAP_SECONDS)
        half = len(route) * WARM_UP_SECONDS // (WARM_UP_SECONDS + GAP_SECONDS)
        await errands.pick_up(route[:half])
        await connect(crowd, field, "after a first gap")
        await errands.pick_up(route[half:])
    await connect(crowd, field, f"after {GAP_SECONDS} s of pickups and respawns")


def main() -> None:
    for mode, released in ((MODES[0], True), *((mode, False) for mode in MODES)):
        print(f"{mode}, {RELEASED if released else 'now'}")
        with big_field(mode, PHONES, 5000, released=released) as field:
            asyncio.run(measure(field))


if __name__ == "__main__":
    main()
