"""A small, crowded game with short timers, and the threads that play it."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import Self

import httpx

from benchmarks.faults.bot import BEAT_SECONDS, ROOM, Bot
from benchmarks.faults.market import Market
from benchmarks.faults.story import SECRET, Story
from tests.support.server import SPOT, Server
from tests.support.services import wait_until

ARTIFACTS, POOLED, POOL_CAP, POINTS, COLLECTIBLES, TAGS = 8, 4, 2, 4, 6, 500
# An artifact's shortest delay is a minute, so the GM keeps skipping most of it.
SKIP_EVERY_SECONDS, SKIP_SECONDS = 2.5, 27
RESPAWN = {"respawnEnabled": True, "respawnDelayMinutes": 1, "respawnRadiusMeters": 15}


class Match:
    def __init__(self, server: Server, seed: int, clients: int) -> None:
        self.server = server
        self.violations: list[str] = []
        self.gm = server.game_master("faults")
        self._lay_out()
        self.market = Market(self.gm)
        self._over = threading.Event()
        self._skipping = threading.Lock()
        players = [self.gm.new_player(f"Bot {number}") for number in range(clients)]
        tags = self.gm.post("tags", {"itemId": self.gm.artifact_type("Battery")["id"], "count": TAGS})[
            "items"
        ]
        codes = [tag["code"] for tag in tags]
        self.bots = [Bot(player, seed, self.violations, self._over, codes, self.market) for player in players]
        self.story = Story(self.gm, players, RESPAWN)
        for bot in self.bots:
            if bot.player in self.story.outsiders:
                bot.phone.forbidden = SECRET
        self._began = time.monotonic()
        self._threads = [
            threading.Thread(target=self._skip_time),
            *(threading.Thread(target=bot.phone.run) for bot in self.bots),
            *(threading.Thread(target=bot.run, args=[self._began, players]) for bot in self.bots),
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._over.set()
        for thread in self._threads:
            thread.join()

    def until_next_beat(self) -> float:
        return BEAT_SECONDS - (time.monotonic() - self._began) % BEAT_SECONDS

    def play_on(self) -> None:
        """Returns once somebody has won something more."""
        before = sum(bot.wins for bot in self.bots)
        wait_until(lambda: sum(bot.wins for bot in self.bots) > before, "play to go on")

    @contextlib.contextmanager
    def at_rest(self) -> Iterator[None]:
        """Nobody acts, no request is under way and no phone is stalled. Timers go on."""
        with contextlib.ExitStack() as held:
            for bot in self.bots:
                bot.resting.set()
                bot.phone.stalled.clear()
                held.callback(bot.resting.clear)
            for lock in (self._skipping, *(bot.busy for bot in self.bots)):
                wait_until(lambda lock=lock: lock.acquire(blocking=False), "a request to be answered")
                held.callback(lock.release)
            yield

    def _skip_time(self) -> None:
        while not self._over.wait(SKIP_EVERY_SECONDS):
            skip = ("POST", "game/fast-forward", {"seconds": SKIP_SECONDS})
            for method, route, body in (skip, self.story.next_turn()):
                with self._skipping, contextlib.suppress(httpx.TransportError):
                    answer = self.gm.request(method, route, body)
                    if not answer.is_success and answer.status_code != 503:
                        self.violations.append(f"{route} answered {answer.status_code}: {answer.text}")

    def _lay_out(self) -> None:
        gm = self.gm
        quick = {"holdSeconds": 0, "attackCooldownSeconds": 0, "inventorySlots": 500, "offlinePickups": True}
        gm.call("PATCH", "game", quick)
        pool = gm.post("pools", {"name": "Marsh", "maxLive": POOL_CAP})
        for number in range(ARTIFACTS + POOLED):
            gm.spawn(**RESPAWN, poolId=pool["id"] if number < POOLED else None)
        dog = {
            "name": "Dog",
            "hitPoints": 20,
            "damagePerAttack": 10,
            "lootId": gm.artifact_type("Tail")["id"],
        }
        template = gm.post("npc-templates", dog)
        for _ in range(POINTS):
            gm.post("spawn-points", {"templateId": template["id"], "respawnSeconds": 1, **SPOT})


def collectibles_config() -> str:
    spawns = ", ".join(
        f"{{ id = {number}, item = 1, x = {number}, y = 1, respawn = 0.02 }}"
        for number in range(1, COLLECTIBLES + 1)
    )
    return (
        '[items]\n1 = "Bud"\n2 = "Flower"\n[evolving]\n1 = { to = 2, minutes = 0.02 }\n'
        f"[room.{ROOM}]\nspawns = [{spawns}]\n"
    )
