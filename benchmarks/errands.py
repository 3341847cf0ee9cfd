"""What a crowd asks for over HTTP while it walks."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import Executor
from itertools import count
from typing import Any

from benchmarks.crowd import Crowd
from tests.support.server import Player

PICKUPS_A_SECOND = 5
COPY_EVERY_SECONDS = 600


class Errands:
    def __init__(self, crowd: Crowd, players: list[Player], pool: Executor) -> None:
        self.crowd, self.players, self._pool = crowd, players, pool
        self.started: list[asyncio.Future[Any]] = []

    def start(self, work: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        self.started.append(asyncio.get_running_loop().run_in_executor(self._pool, work, *arguments))
        return self.started[-1]

    async def pick_up(self, route: list[tuple[int, dict]]) -> dict[str, float]:
        """By marker id, when the finishing request was sent."""
        started, requests = time.perf_counter(), {}
        for turn, (number, artifact) in enumerate(route):
            await asyncio.sleep(started + turn / PICKUPS_A_SECOND - time.perf_counter())
            self.crowd.phones[number].walk_to((artifact["latitude"], artifact["longitude"]))
            requests[artifact["markerId"]] = self.start(_pick_up, self.players[number], artifact)
        return {marker_id: await request for marker_id, request in requests.items()}

    def route(self, artifacts: list[dict], seconds: int) -> list[tuple[int, dict]]:
        """Players in turn, each with the artifact that lies nearest to where they start."""
        lying = {(one["latitude"], one["longitude"]): one for one in artifacts}
        route = []
        for turn in range(seconds * PICKUPS_A_SECOND):
            number = turn % len(self.players)
            here = self.crowd.phones[number].place
            route.append((number, lying.pop(min(lying, key=lambda there, here=here: math.dist(here, there)))))
        return route

    async def renew_copies(self, tags: list[str]) -> None:
        """Each PDA asks for the field every ten minutes, in which five pickups a second renew half of it."""
        cursor = "".join(tag if at % 2 else tag[::-1] for at, tag in enumerate(tags))
        for turn in count():
            self.start(_copy, self.players[-1 - turn % len(self.players)], cursor)
            await asyncio.sleep(COPY_EVERY_SECONDS / len(self.players))


def _pick_up(player: Player, artifact: dict) -> float:
    player.extract("start", artifact).raise_for_status()
    sent_at = time.perf_counter()
    player.extract("complete", artifact).raise_for_status()
    return sent_at


def _copy(player: Player, cursor: str) -> None:
    player.request("POST", "circles", {"cursor": cursor}).raise_for_status()
