"""How a system plays in a rehearsal. `world.rehearsal.one_offs` makes the simplest kind of part."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from django.db.models import Model

from world.rehearsal.script import Script
from world.rehearsal.stage import Spot, Stage
from world.rehearsal.supply import Supplies

SetUp = TypeVar("SetUp")


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Generic[SetUp]):
    # Copies the system's set-up, in a fixed order. It only reads, and the other two make no query.
    read: Callable[[Script], SetUp]
    # Its spawns as new. They draw only on `stage.rng`, and leave every decision to the system's rules.
    spots: Callable[[Stage, SetUp], Iterable[Spot]]
    # Adds the most that they could yield. Too low a figure would call a possible quest impossible.
    supply: Callable[[Script, SetUp, Supplies], None]
    # For its kinds of objective, which are not played: how many could do the one with these targets' ids.
    capacities: Mapping[str, Callable[[Script, SetUp, tuple[str, ...]], float]] = field(default_factory=dict)
    # The model of each kind of spot, for links from the report to the admin.
    models: Mapping[str, type[Model]] = field(default_factory=dict)
