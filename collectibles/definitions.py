"""What a config file says, as plain values. Items go by their numbers."""

from dataclasses import dataclass, field
from typing import NamedTuple


class SpawnKey(NamedTuple):
    room: int
    id: int


@dataclass(frozen=True)
class SpawnDefinition:
    item: int
    x: float
    y: float
    respawn: float
    variance: float = 0
    start_hour: int | None = None
    end_hour: int | None = None
    # An older server's runtime state, which applies only when the spawn is first created.
    lies_as: int | None = field(default=None, compare=False)
    due_in_minutes: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class RuleDefinition:
    to: int
    minutes: float
    variance: float = 0


@dataclass
class Config:
    source: str = field(compare=False)
    item_names: dict[int, str] = field(default_factory=dict)
    # Each room's name; None from a format that has no names.
    rooms: dict[int, str | None] = field(default_factory=dict)
    spawns: dict[SpawnKey, SpawnDefinition] = field(default_factory=dict)
    rules: dict[int, RuleDefinition] = field(default_factory=dict)
