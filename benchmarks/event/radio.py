"""Who has signal: nobody in a shadow, and never more than two phones in three."""

import threading
import time
from collections.abc import Callable
from random import Random

from benchmarks.faults.link import Row
from benchmarks.faults.marshal import beside_the_spot
from benchmarks.soak.walker import meters_between

DARK_SHARE, LOST_ANSWERS_SHARE = 1 / 3, 0.1
SHADOWS = [(beside_the_spot(70, 70), 40), (beside_the_spot(-80, -40), 35), (beside_the_spot(20, -90), 25)]
# How long a phone outside the shadows stays dark, and at least lit.
SPELL_SECONDS, LIT_SECONDS = (20, 120), 15


class Antenna:
    """One phone's. `cut` ends its open connections."""

    def __init__(self, place: Row, cut: Callable[[], None]) -> None:
        self.place, self._cut = place, cut
        self.dark = threading.Event()
        self.dark_spells: list[list[float]] = []
        self.spell_ends_at = 0.0

    @property
    def is_shadowed(self) -> bool:
        return any(meters_between(self.place, middle) < radius for middle, radius in SHADOWS)

    def set_dark(self, is_dark: bool) -> None:
        if is_dark and not self.dark.is_set():
            self.dark_spells.append([time.time(), float("inf")])
            self.dark.set()
            self._cut()
        elif self.dark.is_set() and not is_dark:
            self.dark.clear()
            self.dark_spells[-1][1] = time.time()


class Radio:
    def __init__(self, antennas: list[Antenna], seed: int) -> None:
        self._antennas, self._rng = antennas, Random(f"{seed} radio")
        self.dark_shares: list[float] = []

    def run(self, until: threading.Event) -> None:
        while not until.wait(1):
            now = time.time()
            dark = {one for one in self._antennas if one.is_shadowed or now < one.spell_ends_at}
            others = [one for one in self._antennas if one not in dark]
            self._rng.shuffle(others)
            others.sort(key=lambda one: now < one.spell_ends_at + LIT_SECONDS)
            for one in others[: max(round(len(self._antennas) * DARK_SHARE) - len(dark), 0)]:
                one.spell_ends_at = now + self._rng.uniform(*SPELL_SECONDS)
                dark.add(one)
            for one in self._antennas:
                one.set_dark(one in dark)
            self.dark_shares.append(len(dark) / len(self._antennas))
        for one in self._antennas:
            one.set_dark(False)
