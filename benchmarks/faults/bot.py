"""A player who uses every system, and remembers what was acknowledged."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random
from uuid import uuid4

from benchmarks.faults.link import Link, Row
from benchmarks.faults.market import Market
from benchmarks.faults.phone import Phone
from tests.support.server import SPOT, Player, fix_at

# All bots act on the same beat and want the same few things, so that they race.
BEAT_SECONDS = 0.6
ROOM = 1
# Of the bots, on each beat.
SHARE_AT_MARKET, SHARE_AT_CHORES = 0.3, 0.12

Action = Callable[[Row], None]


class Bot:
    def __init__(
        self,
        player: Player,
        seed: int,
        violations: list[str],
        over: threading.Event,
        codes: list[str],
        market: Market,
    ) -> None:
        self.codes, self.market = codes, market
        self.player, self.seed, self.violations, self.over = player, seed, violations, over
        self.rng = Random(f"{seed} {player.name}")
        self.phone = Phone(player, violations, over)
        self.link = Link(player, violations, over, self.rng)
        self.resting = threading.Event()
        self.busy = threading.Lock()
        self.pickups: set[str] = set()
        self.kills: set[str] = set()
        self.tags: set[str] = set()
        self.takes = 0
        # Entries that were discarded or used up.
        self.spent: set[str] = set()
        self.calls: set[str] = set()
        self.figures: Counter[str] = Counter()

    @property
    def wins(self) -> int:
        return len(self.pickups) + len(self.kills) + len(self.tags) + self.takes

    @property
    def chores(self) -> list[Action]:
        """What nobody races for."""
        return [self.discard, self.heal, self.call_for_help, self.read_message]

    def run(self, began: float, players: list[Player]) -> None:
        while not self.over.wait(BEAT_SECONDS - (time.monotonic() - began) % BEAT_SECONDS):
            beat = round((time.monotonic() - began) / BEAT_SECONDS)
            # Late pickups race with holds.
            pick_up = self.rng.choice([self.pick_up, self.pick_up_late])
            scan = partial(self.scan, self.codes[beat % len(self.codes)])
            action = Random(f"{self.seed} {beat}").choice([pick_up, pick_up, self.attack, self.take, scan])
            is_host = Random(f"{self.seed} host {beat}").choice(players) is self.player
            if is_host or self.rng.random() < SHARE_AT_MARKET:
                action = partial(self.market.act, self.player, self.link, beat, is_host)
            elif self.rng.random() < SHARE_AT_CHORES:
                action = self.rng.choice(self.chores)
            self.play(action)

    def play(self, action: Action) -> None:
        with self.busy:
            if not self.resting.is_set() and (state := self.phone.map):
                try:
                    action(state)
                except Exception as error:
                    self.violations.append(f"{self.player.name} could not play: {error!r}")

    def pick_up(self, state: Row) -> None:
        if marker := self.walk_to(state, "artifact"):
            # The winner may repeat a hold's end, so that needs no key.
            post = partial(self.link.post, keyed=self.rng.random() < 0.5)
            body = {"markerId": marker["id"], **fix_at(marker)}
            if post("artifacts/extract/start", body) and post("artifacts/extract/complete", body):
                self.pickups.add(marker["id"])

    def pick_up_late(self, state: Row) -> None:
        if marker := self.walk_to(state, "artifact"):
            body = {"markerId": marker["id"], "ageSeconds": self.rng.random(), **fix_at(marker)}
            if self.link.post("artifacts/extract/late", body):
                self.pickups.add(marker["id"])

    def scan(self, code: str, state: Row) -> None:
        if self.link.post("tags/claim", {"code": code, "ageSeconds": self.rng.random()}):
            self.tags.add(code)

    def attack(self, state: Row) -> None:
        if marker := self.walk_to(state, "npc"):
            blow = self.link.post("npcs/attack", {"markerId": marker["id"], **fix_at(marker)})
            if blow and blow["killed"]:
                self.kills.add(marker["id"])

    def take(self, state: Row) -> None:
        if not state["room"]:
            self.link.post(f"rooms/{ROOM}/enter", {})
        elif lying := state["room"]["collectibles"][:3]:
            route = f"rooms/{ROOM}/collectibles/{self.rng.choice(lying)['id']}/take"
            self.takes += bool(self.link.post(route))

    def discard(self, state: Row) -> None:
        self._spend("discard", state["inventory"])

    def heal(self, state: Row) -> None:
        self._spend("use", [entry for entry in state["inventory"] if entry.get("heals")])

    def call_for_help(self, state: Row) -> None:
        text = uuid4().hex
        if self.link.post("sos", {"text": text}) is not None:
            self.calls.add(text)
            self.link.post("sos/cancel", {})

    def read_message(self, state: Row) -> None:
        if state["messages"]:
            self.link.post(f"messages/{self.rng.choice(state['messages'])['id']}/read", {})

    def walk_to(self, state: Row, kind: str) -> Row | None:
        known = [one for _id, one in sorted(state["markers"].items()) if one["kind"] == kind]
        exact = [one for one in known if one["radiusMeters"] == 0 or kind == "npc"]
        marker = self.rng.choice(exact[:3]) if exact else None
        self.phone.send({"type": "location", **fix_at(marker or SPOT)})
        return marker

    def _spend(self, how: str, entries: list[Row]) -> None:
        if entries:
            entry = self.rng.choice(entries)
            if self.link.post(f"inventory/{entry['slot']}/{how}?entry={entry['id']}") is not None:
                self.spent.add(entry["id"])
                self.figures["items used" if how == "use" else "discards"] += 1
