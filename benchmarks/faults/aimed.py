"""A match of the rarer deeds, in which each fault waits until one of them is under way."""

import re
import threading
import time
from collections import Counter
from itertools import cycle

from benchmarks.faults.counter import Haggler
from benchmarks.faults.link import Link
from benchmarks.faults.match import Match
from benchmarks.faults.stacks import LOST_ANSWERS, STALL
from tests.support.server import Server
from tests.support.services import PATIENCE_SECONDS, wait_until

ROUTES = {
    "deals": re.compile(r"counter/deals|deals/.*/confirm"),
    "trails": re.compile("trail"),
    "captures": re.compile("control-points/hold"),
    "treatments": re.compile("life/treat"),
    "undo": re.compile("changes/.*/undo"),
}
# About the first half of a request. A kill takes some time of its own.
LONGEST_DELAY_SECONDS = 0.015


class AimedMatch(Match):
    """It needs only two bots, who show that play goes on."""

    wanderer_count = 4
    skip_every_seconds = 1

    def __init__(self, server: Server, seed: int, clients: int, phases: int) -> None:
        super().__init__(server, seed, clients, phases)
        self._haggler = Haggler(self.gm, seed, self.violations, self._over)
        self.apart.append(self._haggler)
        self._threads += [self._haggler, threading.Thread(target=self._fight)]
        self._fighting = threading.Lock()
        self._targets, self._target = cycle(ROUTES), ""
        self._under_way = threading.Event()
        self._aimed: Counter[str] = Counter()
        for link in self.links:
            link.on_send = self._notice

    @property
    def links(self) -> list[Link]:
        return [*super().links, *self._haggler.links]

    def figures(self) -> Counter[str]:
        hit = Counter({f"{deed}, requests cut off or unanswered": self._unanswered(deed) for deed in ROUTES})
        return super().figures() + self._aimed + hit

    def take_aim(self, fault: str) -> str:
        self._target = next(self._targets)
        self._aimed[f"{self._target}, faults aimed"] += 1
        # No phone that can stall takes part in these deeds.
        if fault in (STALL, LOST_ANSWERS):
            return LOST_ANSWERS
        self._under_way.clear()
        if not self._under_way.wait(PATIENCE_SECONDS):
            raise TimeoutError(f"Waited {PATIENCE_SECONDS} s for {self._target}")
        time.sleep(self.rng.uniform(0, LONGEST_DELAY_SECONDS))
        return fault

    def lose_answers(self) -> None:
        before = self._unanswered(self._target)
        with self._losing_answers():
            wait_until(lambda: self._unanswered(self._target) > before, "an answer to be lost")

    def stop_wanderers(self) -> None:
        super().stop_wanderers()
        wait_until(lambda: self._fighting.acquire(timeout=1), "the fight to stop")

    def _notice(self, route: str) -> None:
        if self._target and ROUTES[self._target].fullmatch(route):
            self._under_way.set()

    def _unanswered(self, deed: str) -> int:
        counts = (pair for link in self.links for pair in link.unanswered.copy().items())
        return sum(count for route, count in counts if ROUTES[deed].fullmatch(route))

    def _take_turn(self) -> None:
        self._skip_time()
        self.marshal.delete_and_undo()

    def _fight(self) -> None:
        with self._fighting:
            while not self._haggler.stopping.is_set():
                self.domination.capture()
