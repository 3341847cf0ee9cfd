"""Collectibles in a rehearsal. `collectibles.rules` decides each change."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from collectibles import rules
from collectibles.models import Collectible, EvolutionRule
from world.rehearsal.part import Part
from world.rehearsal.script import Script
from world.rehearsal.stage import Spot, Stage
from world.rehearsal.supply import Supplies

# docs/reference/rehearsal.md states this figure.
ROOM_SECONDS = 30


class SetUp(NamedTuple):
    spawns: list[Collectible]
    # By the item that they change.
    evolution: dict[str, EvolutionRule]


class RoomSpot(Spot):
    kind = "collectible"
    keeps_to_ground = False
    row: Collectible

    def __init__(self, stage: Stage, row: Collectible, evolution: dict[str, EvolutionRule]) -> None:
        super().__init__(stage, row, row.room.circle[0] if row.room.circle else None)
        self._evolution = evolution

    @property
    def reach_meters(self) -> float:
        return self.row.room.circle[1] if self.row.room.circle else 0

    @property
    def later_offers(self) -> tuple[str, ...]:
        chain = list(self.offers)
        while chain and (rule := self._evolution.get(chain[-1])):
            chain.append(str(rule.becomes_id))
        return tuple(chain[1:])

    def search_seconds(self, speed: float) -> float:
        return ROOM_SECONDS

    def begin(self) -> None:
        row, script = self.row, self.stage.script
        window = rules.window_at(self.stage.moment, script.game.zone, row.start_hour, row.end_hour)
        self._turns_at = script.offset(window.until) if window.until else script.seconds
        change = rules.after_time(window, is_lying=bool(self.offers), is_waiting=False, is_renewed=True)
        if change is rules.Change.LAY_DOWN:
            self._lay_down(str(row.original_item_id))
            return
        if change is rules.Change.HIDE:
            self.hide()
        self.later(self._turns_at, self.begin)

    def taken(self) -> None:
        wait = rules.wait_after_take(self.row.respawn, self.row.variance, self.stage.rng)
        self.later(self.stage.now + wait.total_seconds(), self.begin)

    def _lay_down(self, item: str) -> None:
        self.show(item)
        self.later(self._turns_at, self.begin)
        if rule := self._evolution.get(item):
            wait = rules.wait_to_evolve(rule.minutes, rule.variance, self.stage.rng)
            self.later(self.stage.now + wait.total_seconds(), lambda: self._lay_down(str(rule.becomes_id)))


def _read(script: Script) -> SetUp:
    spawns = Collectible.objects.filter(game=script.game).select_related("room", "item", "original_item")
    return SetUp(
        spawns=list(spawns.order_by("room__number", "number")),
        evolution={str(rule.item_id): rule for rule in EvolutionRule.objects.filter(game=script.game)},
    )


def _spots(stage: Stage, set_up: SetUp) -> list[RoomSpot]:
    return [RoomSpot(stage, row, set_up.evolution) for row in set_up.spawns]


def _add_supply(script: Script, set_up: SetUp, found: Supplies) -> None:
    for spawn in (one for one in set_up.spawns if not script.usable_span(one).is_empty):
        for target, ripening in _stages(set_up, spawn):
            found[target].add(_most_takes(script, spawn, ripening))


def _stages(set_up: SetUp, spawn: Collectible) -> Iterator[tuple[str, float]]:
    """Each item that it can be, and how long it must lie for that."""
    item, seconds = str(spawn.original_item_id), 0.0
    while rule := set_up.evolution.get(item):
        if rule.minutes or rule.variance:
            yield item, seconds
        item, seconds = str(rule.becomes_id), seconds + rule.minutes * 60
    yield item, seconds


def _most_takes(script: Script, spawn: Collectible, ripening: float) -> int:
    cycle = max(spawn.respawn * 60 + ripening, 1)
    now, count = 0.0, 0
    while now < script.seconds:
        window = rules.window_at(script.moment(now), script.game.zone, spawn.start_hour, spawn.end_hour)
        until = min(script.offset(window.until), script.seconds) if window.until else script.seconds
        takes = max(math.ceil((until - now - ripening) / cycle), 0) if window.is_open else 0
        count, now = count + takes, max(now + takes * cycle, until)
    return count


PART = Part(read=_read, spots=_spots, supply=_add_supply, models={RoomSpot.kind: Collectible})
