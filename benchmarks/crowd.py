"""Thousands of phones in one process."""

import asyncio
import math
import time
from collections.abc import Iterable, Sequence
from random import Random

from benchmarks.field import HEIGHT, SOUTH, WEST, WIDTH, somewhere
from benchmarks.phones import Goings, Phone, Truth
from game.runtime.open_files import allow_many_sockets

# 1.4 m/s.
DEGREES_A_SECOND = 1.25e-5


class Crowd:
    def __init__(
        self, kind: type[Phone], tokens: Iterable[str], at: tuple[float, float] | None = None
    ) -> None:
        """Without `at`, they are spread over the field."""
        allow_many_sockets()
        rng = Random(2)
        self.goings: Goings = {}
        self.phones = [kind(token, self.goings, at or somewhere(rng)) for token in tokens]
        self._bearings = [rng.uniform(0, math.tau) for _ in self.phones]

    async def connect(self, ports: Sequence[int], *, at_once: int = 1000, wait_for_maps: bool = True) -> None:
        """They take the ports in turn."""
        for first in range(0, len(self.phones), at_once):
            wave = self.phones[first : first + at_once]
            await asyncio.gather(*(one.connect(ports[at % len(ports)]) for at, one in enumerate(wave, first)))
            await asyncio.gather(*(one.has_map if wait_for_maps else one.is_open for one in wave))

    async def hang_up(self) -> None:
        for phone in self.phones:
            phone.transport.abort()
        await asyncio.sleep(0)

    async def walk(self, fix_every: float) -> None:
        """Each in a straight line, and back from the field's edge."""
        started, sent, step = time.perf_counter(), 0, DEGREES_A_SECOND * fix_every
        while True:
            due = (time.perf_counter() - started) / fix_every * len(self.phones)
            while sent < due:
                number = sent % len(self.phones)
                (latitude, longitude), bearing = self.phones[number].place, self._bearings[number]
                place = latitude + step * math.cos(bearing), longitude + step * math.sin(bearing) * 1.5
                if not (0 <= place[0] - SOUTH <= HEIGHT and 0 <= place[1] - WEST <= WIDTH):
                    self._bearings[number] += math.pi
                self.phones[number].walk_to(place)
                sent += 1
            await asyncio.sleep(0.01)

    async def until_all_saw_go(self, marker_id: str) -> float:
        async with asyncio.timeout(60):
            while self.goings.get(marker_id, (0, 0))[0] < len(self.phones):
                await asyncio.sleep(0.005)
        return self.goings[marker_id][1]

    def wrong_maps(self, truth: Truth) -> int:
        return sum(not phone.is_true(truth) for phone in self.phones)
