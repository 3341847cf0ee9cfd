"""What a phone or the crew writes down: each deed with its end, and each call with what the screen said."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.faults.link import Row

SENT, COMING = "Sent", "Help is coming"


class Mark(NamedTuple):
    """The line that a deed leaves in the history."""

    kind: str
    player_id: str | None
    detail: str = ""


class Gain(NamedTuple):
    # A player's id or, for points, a team's.
    whose: str
    money: int = 0
    items: int = 0
    xp: int = 0
    points: int = 0


@dataclass(eq=False)
class Deed:
    name: str
    # Given the answer: the line that must be in the history, if any, and what changed hands.
    mark: Callable[[Row], Mark | None] = lambda answer: None
    gains: Callable[[Row], list[Gain]] = lambda answer: []
    done_at: float = field(default_factory=time.time)
    # Of the try that was answered.
    sent_at: float | None = None
    ended_at: float | None = None
    # Either of these ends it.
    answer: Row | None = None
    reason: str | None = None
    has_waited: bool = False


class Said(NamedTuple):
    at: float
    status: str
    words: str


@dataclass
class Record:
    deeds: list[Deed] = field(default_factory=list)
    # When each call for help was made, by its words.
    calls: dict[str, float] = field(default_factory=dict)
    screens: list[Said] = field(default_factory=list)
    # From when things may be missing, as the phone was told.
    told_of_loss: str | None = None
    told_at: float = math.inf

    def tell_of_loss(self, what: str, at: float) -> None:
        self.told_of_loss, self.told_at = what, min(self.told_at, at)
