"""The simulated clock, and what lies on the field."""

import heapq
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import count
from random import Random
from typing import Any

from world.geo.geometry import Place
from world.rehearsal.script import Script


class Stage:
    def __init__(self, script: Script, seed: int) -> None:
        self.script, self.rng = script, Random(seed)
        self.now = 0.0
        self.appeared: Counter[str] = Counter()
        self.on_change: Callable[[Spot], None] = lambda spot: None
        self._queue: list[tuple[float, int, Callable[..., None], tuple[Any, ...]]] = []
        self._order = count()

    @property
    def moment(self) -> datetime:
        return self.script.moment(self.now)

    def at(self, seconds: float, action: Callable[..., None], *arguments: Any) -> None:
        if seconds < self.script.seconds:
            heapq.heappush(self._queue, (max(seconds, self.now), next(self._order), action, arguments))

    def run_until(self, seconds: float) -> None:
        while self._queue and self._queue[0][0] < seconds:
            self.now, _order, action, arguments = heapq.heappop(self._queue)
            action(*arguments)


class Spot(ABC):
    """One spawn of any system. The simulated players know it only by what is declared here."""

    # What the report calls it.
    kind: str
    # Whether the boundary and no-go areas apply to it.
    keeps_to_ground = True
    # Whether a player who has taken it can never take it again.
    serves_each_once = False

    def __init__(self, stage: Stage, row: Any, place: Place | None) -> None:
        self.stage, self.row, self.place = stage, row, place
        # What taking it counts toward. Empty while it is away or claimed.
        self.offers: tuple[str, ...] = ()
        # Counts changes, so that a timer or a walk that one has overtaken comes to nothing.
        self.version = 0
        self.appearances = self.takes = 0

    @property
    def marker(self) -> Place | None:
        """Where the PDA sends a player. None for a room that is not on the map."""
        return self.place

    @property
    def is_reachable(self) -> bool:
        return self.place is None or not self.keeps_to_ground or self.stage.script.ground.allows(self.place)

    @property
    def reach_meters(self) -> float:
        """How near a player must come."""
        return self.stage.script.game.pickup_radius_meters

    @property
    def stays_until_taken(self) -> bool:
        """Whether, if nobody takes it from its first place, it is never anywhere else."""
        return True

    @property
    def is_on_every_map(self) -> bool:
        """Whether players also know of it when no quest of theirs asks for it."""
        return True

    @property
    def later_offers(self) -> tuple[str, ...]:
        """What it turns into if it is left alone. Players wait for that if a quest asks for it."""
        return ()

    def search_seconds(self, speed: float) -> float:
        """From reaching the marker until a player who walks at this speed can claim it."""
        return 0

    def work_seconds(self) -> float:
        """From the claim until it is the player's."""
        return 0

    @abstractmethod
    def begin(self) -> None:
        """The rehearsal starts: `show` it, or set a timer."""

    @abstractmethod
    def taken(self) -> None:
        """A claim on it has been carried through."""

    def claim(self) -> None:
        self.hide()

    def show(self, *targets: str) -> None:
        """One target, or a foe and then its loot."""
        self.appearances += 1
        self.stage.appeared.update(targets)
        self._change(targets)

    def show_in_phase(self, *targets: str) -> None:
        """As `show`, but no sooner than its row's phase starts, and only until that ends."""
        begins, ends = self.stage.script.span_of(self.row)
        if self.stage.now < begins:
            self.later(begins, partial(self.show_in_phase, *targets))
        elif self.stage.now < ends:
            self.show(*targets)
            self.later(ends, self.hide)

    def hide(self) -> None:
        self._change(())

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        """A timer that any change cancels."""
        self.stage.at(seconds, self._fire, self.version, action)

    def _fire(self, version: int, action: Callable[[], None]) -> None:
        if version == self.version:
            action()

    def _change(self, offers: tuple[str, ...]) -> None:
        self.offers = offers
        self.version += 1
        self.stage.on_change(self)
