"""A match of the rarer deeds. They take turns, and each fault strikes while one of their requests is sent."""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from benchmarks.faults.counter import DEALS, NO_DEALS, Haggler
from benchmarks.faults.link import Link
from benchmarks.faults.match import Match
from benchmarks.faults.medics import TREATMENTS, UNDONE
from benchmarks.faults.stacks import LOST_ANSWERS, STALL
from tests.support.server import Server
from tests.support.services import PATIENCE_SECONDS, wait_until


class Target(NamedTuple):
    # Whoever does it waits for their turn before this request.
    first_route: str
    # Patterns of the requests to strike.
    routes: tuple[str, ...]
    # One of these grows when it is done.
    figures: tuple[str, ...]


TARGETS = {
    "deals": Target("counter/scan", ("counter/deals", "deals/.*/confirm"), (DEALS, NO_DEALS)),
    "trails": Target("trail", ("trail",), ("trails",)),
    "captures": Target("control-points/hold", ("control-points/hold",), ("captures",)),
    "treatments": Target("life/hit", ("life/treat",), (TREATMENTS, UNDONE)),
    "undo": Target("artifacts", ("changes/.*/undo",), ("undos",)),
}
# About the first half of a request. A kill takes some time of its own.
LONGEST_DELAY_SECONDS = 0.015


class AimedMatch(Match):
    """The bots play only during an undo, and race for the artifact that it brings back."""

    def __init__(self, server: Server, seed: int, clients: int, phases: int) -> None:
        super().__init__(server, seed, clients, phases)
        self._haggler = Haggler(self.gm, seed, self.violations, self._over)
        self.apart.append(self._haggler)
        self._repeaters = [
            threading.Thread(target=self._repeat, args=[deed])
            for deed in (self.domination.capture, self.marshal.delete_and_undo)
        ]
        self._threads += [self._haggler, *self._repeaters]
        self._turns, self._deed, self._route, self._done_before = cycle(TARGETS), "", "", 0
        self._next, self._under_way = "", threading.Event()
        self._aimed: Counter[str] = Counter()
        for link in self.links:
            link.on_send = self._before_sending

    @property
    def links(self) -> list[Link]:
        return [*super().links, *self._haggler.links]

    def figures(self) -> Counter[str]:
        struck = {f"{deed}: requests left unanswered": self._unanswered(deed) for deed in TARGETS}
        return super().figures() + self._aimed + Counter(struck)

    def take_aim(self, fault: str) -> str:
        deed = next(self._turns)
        self._aimed[f"{deed}: faults aimed"] += 1
        # No phone that can stall takes part in these deeds.
        if fault in (STALL, LOST_ANSWERS):
            self._next = deed
            return LOST_ANSWERS
        self._begin(deed)
        if not self._under_way.wait(PATIENCE_SECONDS):
            raise TimeoutError(f"Waited {PATIENCE_SECONDS} s for {deed}")
        time.sleep(self.rng.uniform(0, LONGEST_DELAY_SECONDS))
        return fault

    def lose_answers(self) -> None:
        before = self._unanswered(deed := self._next)
        with self._losing_answers():
            self._begin(deed)
            wait_until(lambda: self._unanswered(deed) > before, "an answer to be lost")
            self.play_on()

    def play_on(self) -> None:
        """Returns once the deed that was struck is done."""
        if self._deed:
            wait_until(lambda: self._done(self._deed) > self._done_before, f"{self._deed} to go on")
        self._deed = ""

    def stop_wanderers(self) -> None:
        super().stop_wanderers()
        wait_until(lambda: not any(one.is_alive() for one in self._repeaters), "captures and undo to stop")

    def _begin(self, deed: str) -> None:
        self._route, self._done_before = self.rng.choice(TARGETS[deed].routes), self._done(deed)
        self._under_way.clear()
        for bot in self.bots:
            (bot.resting.clear if deed == "undo" else bot.resting.set)()
        self._deed = deed

    def _before_sending(self, route: str) -> None:
        for deed, target in TARGETS.items():
            while (
                route == target.first_route and self._deed != deed and not self._haggler.stopping.wait(0.05)
            ):
                pass
        if re.fullmatch(self._route, route):
            self._under_way.set()

    def _done(self, deed: str) -> int:
        counted = (one.figures for one in (*self.apart, self.domination, self.marshal))
        return sum(figures[name] for figures in counted for name in TARGETS[deed].figures)

    def _unanswered(self, deed: str) -> int:
        counts = (pair for link in self.links for pair in link.unanswered.copy().items())
        return sum(count for route, count in counts if re.fullmatch("|".join(TARGETS[deed].routes), route))

    def _take_turn(self) -> None:
        self._skip_time()

    def _repeat(self, deed: Callable[[], None]) -> None:
        while not self._haggler.stopping.wait(0.2):
            deed()
