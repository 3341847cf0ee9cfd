"""A player who picks up, kills, takes, scans, deals and discards, and remembers what was acknowledged."""

import threading
import time
from collections import Counter
from functools import partial
from random import Random
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.faults.market import Market
from benchmarks.faults.phone import Phone
from tests.support.server import SPOT, Player, fix_at

# All bots act on the same beat and want the same few things, so that they race.
BEAT_SECONDS = 0.6
RETRY_SECONDS = 0.3
ROOM = 1
# Of the bots, on each beat.
SHARE_AT_MARKET = 0.35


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
        self.phone = Phone(player, violations, over)
        self.resting = threading.Event()
        self.busy = threading.Lock()
        self.pickups: set[str] = set()
        self.kills: set[str] = set()
        self.tags: set[str] = set()
        self.takes = 0
        # Requests whose answer was lost, by action: each may or may not have been applied.
        self.unanswered: Counter[str] = Counter()
        self.discards: set[str] = set()
        self._rng = Random(f"{seed} {player.name}")

    @property
    def wins(self) -> int:
        return len(self.pickups) + len(self.kills) + len(self.tags) + self.takes

    def run(self, began: float, players: list[Player]) -> None:
        while not self.over.wait(BEAT_SECONDS - (time.monotonic() - began) % BEAT_SECONDS):
            beat = round((time.monotonic() - began) / BEAT_SECONDS)
            # Late pickups race with holds.
            pick_up = self._rng.choice([self._pick_up, self._pick_up_late])
            scan = partial(self._scan, self.codes[beat % len(self.codes)])
            action = Random(f"{self.seed} {beat}").choice([pick_up, self._attack, self._take, scan])
            is_host = Random(f"{self.seed} host {beat}").choice(players) is self.player
            if is_host or self._rng.random() < SHARE_AT_MARKET:
                action = partial(self.market.act, self.player, self._post, self._rng, beat, is_host)
            with self.busy:
                if not self.resting.is_set() and (state := self.phone.map):
                    try:
                        (self._discard if self._rng.random() < 0.08 else action)(state)
                    except Exception as error:
                        self.violations.append(f"{self.player.name} could not play: {error!r}")

    def _pick_up(self, state: dict[str, Any]) -> None:
        if marker := self._walk_to(state, "artifact"):
            body = {"markerId": marker["id"], **fix_at(marker)}
            started = self._post("start", "artifacts/extract/start", body)
            if started and self._post("pickup", "artifacts/extract/complete", body):
                self.pickups.add(marker["id"])

    def _pick_up_late(self, state: dict[str, Any]) -> None:
        if marker := self._walk_to(state, "artifact"):
            body = {"markerId": marker["id"], "ageSeconds": self._rng.random(), **fix_at(marker)}
            if self._post("pickup", "artifacts/extract/late", body, key=uuid4().hex):
                self.pickups.add(marker["id"])

    def _scan(self, code: str, state: dict[str, Any]) -> None:
        if self._post(
            "scan", "tags/claim", {"code": code, "ageSeconds": self._rng.random()}, key=uuid4().hex
        ):
            self.tags.add(code)

    def _attack(self, state: dict[str, Any]) -> None:
        if marker := self._walk_to(state, "npc"):
            blow = self._post("kill", "npcs/attack", {"markerId": marker["id"], **fix_at(marker)})
            if blow and blow.json()["killed"]:
                self.kills.add(marker["id"])

    def _take(self, state: dict[str, Any]) -> None:
        if not state["room"]:
            self._post("enter", f"rooms/{ROOM}/enter", {})
        elif lying := state["room"]["collectibles"][:3]:
            route = f"rooms/{ROOM}/collectibles/{self._rng.choice(lying)['id']}/take"
            self.takes += bool(self._post("take", route))

    def _discard(self, state: dict[str, Any]) -> None:
        if state["inventory"]:
            entry = self._rng.choice(state["inventory"])
            route = f"inventory/{entry['slot']}/discard?entry={entry['id']}"
            if self._post("discard", route, key=uuid4().hex):
                self.discards.add(entry["id"])

    def _walk_to(self, state: dict[str, Any], kind: str) -> dict[str, Any] | None:
        known = [one for _id, one in sorted(state["markers"].items()) if one["kind"] == kind]
        exact = [one for one in known if one["radiusMeters"] == 0 or kind == "npc"]
        marker = self._rng.choice(exact[:3]) if exact else None
        self.phone.send({"type": "location", **fix_at(marker or SPOT)})
        return marker

    def _post(
        self, action: str, route: str, body: dict[str, Any] | None = None, key: str = ""
    ) -> httpx.Response | None:
        """Asks until the server answers. None if it refuses."""
        while not self.over.is_set():
            try:
                response = self.player.request("POST", route, body, key)
            except httpx.ConnectError:
                pass
            except httpx.TransportError:
                self.unanswered[action] += 1
            else:
                if response.is_success:
                    return response
                if response.status_code != 503:
                    if response.status_code not in (409, 429):
                        self.violations.append(f"{route} answered {response.status_code}: {response.text}")
                    return None
                self.unanswered[action] += 1
            self.over.wait(RETRY_SECONDS)
        return None
