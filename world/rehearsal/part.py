"""How a system plays in a rehearsal. `world.rehearsal.one_offs` makes the simplest kind of part."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Model

from world.geo.geometry import Place
from world.rehearsal.script import Script
from world.rehearsal.stage import Spot, Stage
from world.rehearsal.supply import Supplies

SetUp = TypeVar("SetUp")


class Goods(NamedTuple):
    """The item that an objective uses up, and how many of it the system itself has to offer."""

    item_id: str
    on_offer: float = 0


class Errand(NamedTuple):
    """To come within reach of a place, and stay there for a while."""

    place: Place
    reach_meters: float
    seconds: float
    team_id: str


class Danger(NamedTuple):
    name: str
    # Shares of a life, so 1 kills: for a player with an empty bag, and for one with the best equipment.
    harm: float
    least_harm: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Generic[SetUp]):
    # Copies the system's set-up, in a fixed order. It only reads, and the others make no query.
    read: Callable[[Script], SetUp]
    # Its spawns as new. They draw only on `stage.rng`, and leave every decision to the system's rules.
    spots: Callable[[Stage, SetUp], Iterable[Spot]] = lambda stage, set_up: ()
    # Adds the most that they could yield. Too low a figure would call a possible quest impossible.
    supply: Callable[[Script, SetUp, Supplies], None] = lambda script, set_up, found: None
    # For its kinds of objective, which are not played: how many could do the one with these targets' ids.
    capacities: Mapping[str, Callable[[Script, SetUp, tuple[str, ...]], float]] = field(default_factory=dict)
    # For those of them that use an item up.
    goods: Mapping[str, Callable[[Script, SetUp, tuple[str, ...]], Goods]] = field(default_factory=dict)
    # What an errand costs a player. It is not asked if `read` returned nothing.
    danger: Callable[[Script, SetUp, Errand], Danger | None] | None = None
    # Sentences for the head of the report, on what is not played.
    notes: Callable[[Script, SetUp], Iterable[str]] = lambda script, set_up: ()
    # The model of each kind of spot, for links from the report to the admin.
    models: Mapping[str, type[Model]] = field(default_factory=dict)
