"""A small, crowded game with short timers, and the threads that play it."""

import contextlib
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Self

from benchmarks.faults.bot import BEAT_SECONDS, ROOM, Bot
from benchmarks.faults.counter import Haggler
from benchmarks.faults.domination import Domination
from benchmarks.faults.link import Link
from benchmarks.faults.market import SHOWING_SECONDS, Market
from benchmarks.faults.marshal import Marshal
from benchmarks.faults.medics import Squad
from benchmarks.faults.secrecy import Secrecy
from benchmarks.faults.story import SECRET, Story
from benchmarks.faults.wanderer import Wanderer, enlist
from tests.support.server import SPOT, Server
from tests.support.services import wait_until

SLUG = "faults"
ARTIFACTS, POOLED, POOL_CAP, POINTS, COLLECTIBLES, TAGS = 8, 4, 2, 4, 6, 500
# An artifact's shortest delay is a minute, so the GM keeps skipping most of it.
SKIP_EVERY_SECONDS, SKIP_SECONDS = 2.5, 27
RESPAWN = {"respawnEnabled": True, "respawnDelayMinutes": 1, "respawnRadiusMeters": 15}


class Match:
    bot_class = Bot
    tag_count = TAGS
    wanderer_count = 2
    showing_seconds: float = SHOWING_SECONDS
    phase_every_seconds: float = 12
    skip_every_seconds: float = SKIP_EVERY_SECONDS

    def __init__(self, server: Server, seed: int, clients: int, phases: int) -> None:
        self.server, self.rng = server, Random(f"{seed} GM")
        self.violations: list[str] = []
        self.gm = server.game_master(SLUG)
        self._lay_out()
        self.market = Market(self.gm, self.showing_seconds)
        self._over = threading.Event()
        self._directing = threading.RLock()
        self.link = Link(self.gm, self.violations, self._over, self.rng)
        players = [self.gm.new_player(f"Bot {number}") for number in range(clients)]
        tags = {"itemId": self.gm.artifact_type("Battery")["id"], "count": TAGS}
        codes = [
            tag["code"] for _ in range(self.tag_count // TAGS) for tag in self.gm.post("tags", tags)["items"]
        ]
        self.bots = [
            self.bot_class(player, seed, self.violations, self._over, codes, self.market)
            for player in players
        ]
        self.marshal = Marshal(self.gm, self.link, self.market, players)
        self.story = Story(self.gm, players, RESPAWN, phases, self.phase_every_seconds)
        for number, bot in enumerate(self.bots):
            # Half of each team.
            bot.phone.resumes = number % 4 < 2
            if bot.player in self.story.outsiders:
                bot.phone.secrecy = Secrecy(SECRET)
        self.wanderers = enlist(self.gm, self.wanderer_count, seed, self.violations, self._over)
        self.domination = Domination(self.gm, self.link, seed)
        self.squads = [Squad(self.gm, seed, self.violations, self._over)] if self.wanderers else []
        # They play apart from the bots, each in a thread.
        self.apart: list[Wanderer | Squad | Haggler] = [*self.wanderers, *self.squads]
        self._began = time.monotonic()
        self._threads = [
            threading.Thread(target=self._direct),
            *(threading.Thread(target=bot.phone.run) for bot in self.bots),
            *(threading.Thread(target=bot.run, args=[self._began, players]) for bot in self.bots),
            *self.apart,
        ]

    @property
    def links(self) -> list[Link]:
        of_squads = (link for squad in self.squads for link in squad.links)
        return [
            self.link,
            *self.domination.sides.values(),
            *(one.link for one in (*self.bots, *self.wanderers)),
            *of_squads,
        ]

    def figures(self) -> Counter[str]:
        """What was acknowledged so far."""
        # Copies, since other threads go on counting.
        figures = self.market.figures.copy() + self.marshal.figures.copy() + self.domination.figures.copy()
        for link in self.links:
            figures += link.figures.copy()
        for one in self.apart:
            figures += one.figures.copy()
        for bot in self.bots:
            figures += bot.figures.copy()
            figures.update(
                pickups=len(bot.pickups), kills=len(bot.kills), tags=len(bot.tags), takes=bot.takes
            )
            figures.update({"calls for help": len(bot.calls), "sockets opened": bot.phone.connections})
            figures["sockets resumed"] += bot.phone.resumptions
        return figures

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._over.set()
        for one in self.apart:
            one.stopping.set()
        for bot in self.bots:
            bot.phone.hang_up()
        for thread in self._threads:
            thread.join()

    def take_aim(self, fault: str) -> str:
        """Waits for the bots' beat, so that their requests are under way. Answers what is to strike."""
        time.sleep((self._began - time.monotonic() + self.rng.uniform(0, BEAT_SECONDS / 5)) % BEAT_SECONDS)
        return fault

    def play_on(self) -> None:
        """Returns once somebody has won something more."""
        before = sum(bot.wins for bot in self.bots)
        wait_until(lambda: sum(bot.wins for bot in self.bots) > before, "play to go on")

    def stop_wanderers(self) -> None:
        """They touch no other bot's map or bag, so they need to rest only for the last checks."""
        for one in self.apart:
            one.stopping.set()
        wait_until(lambda: not any(one.is_alive() for one in self.apart), "the wanderers to stop")

    def stall_a_phone(self) -> None:
        reading = [bot.phone for bot in self.bots if not bot.phone.stalled.is_set()]
        self.rng.choice(reading or [self.bots[0].phone]).stalled.set()

    def lose_answers(self) -> None:
        """Everyone's, until as many are lost as there are bots."""
        enough = self.figures()["answers lost"] + len(self.bots)
        with self._losing_answers():
            wait_until(lambda: self.figures()["answers lost"] >= enough, "answers to be lost")

    @contextlib.contextmanager
    def without_gm(self) -> Iterator[None]:
        wait_until(lambda: self._directing.acquire(blocking=False), "the GM's request to be answered")
        try:
            yield
        finally:
            self._directing.release()

    @contextlib.contextmanager
    def at_rest(self) -> Iterator[None]:
        """Nobody acts, no request is under way and no phone is stalled. Timers go on."""
        with contextlib.ExitStack() as held:
            for bot in self.bots:
                bot.resting.set()
                bot.phone.stalled.clear()
                held.callback(bot.resting.clear)
            held.enter_context(self.without_gm())
            for lock in (bot.busy for bot in self.bots):
                wait_until(lambda lock=lock: lock.acquire(blocking=False), "a request to be answered")
                held.callback(lock.release)
            yield

    @contextlib.contextmanager
    def _losing_answers(self) -> Iterator[None]:
        with contextlib.ExitStack() as mended:
            for link in self.links:
                link.lossy.set()
                mended.callback(link.lossy.clear)
            yield

    def _direct(self) -> None:
        while not self._over.wait(self.skip_every_seconds):
            with self._directing:
                self._take_turn()

    def _take_turn(self) -> None:
        self._skip_time()
        self.link.send(*self.story.next_turn())
        self.marshal.work()
        self.domination.capture()

    def _skip_time(self) -> None:
        self.link.post("game/fast-forward", {"seconds": SKIP_SECONDS})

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


def create_game(server: Server, folder: Path) -> None:
    config = folder / "rooms.toml"
    config.write_text(_collectibles_config())
    # In one process, since starting one takes longer than either command.
    server.python(
        "from django.core.management import call_command\n"
        f"call_command('creategame', {SLUG!r}, time_zone='UTC')\n"
        f"call_command('importfile', '--game', {SLUG!r}, {str(config)!r})"
    )


def _collectibles_config() -> str:
    spawns = ", ".join(
        f"{{ id = {number}, item = 1, x = {number}, y = 1, respawn = 0.02 }}"
        for number in range(1, COLLECTIBLES + 1)
    )
    return (
        '[items]\n1 = "Bud"\n2 = "Flower"\n[evolving]\n1 = { to = 2, minutes = 0.02 }\n'
        f"[room.{ROOM}]\nspawns = [{spawns}]\n"
    )
