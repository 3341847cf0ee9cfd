"""A game's set-up, copied into memory. Times are seconds from the start; targets are item and NPC ids."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from world.geo.ground import Ground
from world.models import Game

HOUR = 3600


@dataclass(frozen=True)
class Task:
    """A quest."""

    id: str
    title: str
    needs: dict[str, int]
    rewards_an_item: bool


@dataclass(frozen=True)
class Script:
    """Its rows are only ever read."""

    game: Game
    start: datetime
    seconds: float
    ground: Ground
    quests: list[Task]
    items: dict[str, str]
    foes: dict[str, str]
    # By part: what its `read` returned.
    set_ups: dict[Any, Any] = field(default_factory=dict)

    def moment(self, seconds: float) -> datetime:
        return self.start + timedelta(seconds=seconds)

    def offset(self, moment: datetime) -> float:
        return (moment - self.start).total_seconds()

    def name(self, target: str) -> str:
        return self.items.get(target) or self.foes.get(target, target)
