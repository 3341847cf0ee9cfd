"""A whole part, for things that appear at a time and are taken once."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Model

from world.geo.geometry import Place
from world.rehearsal.part import Part
from world.rehearsal.script import Script
from world.rehearsal.stage import Spot, Stage
from world.rehearsal.supply import Supplies


class OneOff(NamedTuple):
    row: Model
    item_id: UUID
    place: Place
    # A time before the rehearsal's start means that it is there from the start.
    appears_at: datetime


class OneOffSpot(Spot):
    def __init__(self, stage: Stage, kind: str, thing: OneOff) -> None:
        super().__init__(stage, thing.row, thing.place)
        self.kind, self.thing = kind, thing

    def begin(self) -> None:
        self.stage.at(
            self.stage.script.offset(self.thing.appears_at), self.show_in_phase, str(self.thing.item_id)
        )

    def taken(self) -> None:
        """It stays away."""


def taken_once(model: type[Model], read: Callable[[Script], Iterable[OneOff]]) -> Part[list[OneOff]]:
    kind = model.__name__.lower()
    return Part(
        read=lambda script: list(read(script)),
        spots=lambda stage, things: [OneOffSpot(stage, kind, thing) for thing in things],
        supply=_add_supply,
        models={kind: model},
    )


def _add_supply(script: Script, things: list[OneOff], found: Supplies) -> None:
    for thing in things:
        span = script.usable_span(thing.row) & (script.offset(thing.appears_at), script.seconds)
        found[str(thing.item_id)].add(int(not span.is_empty))
