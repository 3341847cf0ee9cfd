"""Moves a game's calendar times by the wall clock, so that 06:00 stays 06:00 when the clocks change.

A calendar time is a `DateTimeField` of the set-up. The models' purposes say which those are.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from itertools import pairwise
from typing import Any

from django.db import models

from world.engine.lock import Lock
from world.models import Game
from world.models.purposes import SetUp, purpose_of, rows_in_game, set_up_models

# By column, in the model's order: a row's beginning comes first.
Times = Mapping[str, datetime]
DAY = timedelta(days=1)
# A row that begins this near to when it was made was given no beginning.
AT_ONCE = timedelta(seconds=5)


@dataclass(frozen=True)
class Move:
    # What is added to the clock's face.
    shift: timedelta
    old_zone: tzinfo
    new_zone: tzinfo

    @classmethod
    def of(cls, game: Game, start: datetime, zone: tzinfo | None = None) -> "Move":
        """Takes the game's event to this start. In another zone, the clocks show the same times."""
        zone = zone or game.zone
        new = wall_clock(start, zone)
        if beginning := beginning_of(game):
            return cls(new - wall_clock(beginning, game.zone), game.zone, zone)
        # Only ends are known. Each keeps its time of day, and the first falls within a day of the start.
        ends = [
            moment
            for row, times in _all_times(game)
            for name, moment in times.items()
            if name != calendar_columns(type(row))[0]
        ]
        first = min((wall_clock(end, game.zone) for end in ends), default=new + DAY)
        return cls(((new - first) // DAY + 1) * DAY, game.zone, zone)

    def __call__(self, moment: datetime) -> datetime:
        """A time that the clocks skip comes an hour later, and one that they repeat is the first."""
        if not self.shift and self.old_zone == self.new_zone:
            return moment
        face = wall_clock(moment, self.old_zone) + self.shift
        return face.replace(tzinfo=self.new_zone, fold=0).astimezone(UTC)

    def times(self, former: Times) -> dict[str, datetime]:
        """Where a change of the clocks would swallow the time between two, that keeps its length."""
        moved = {name: self(moment) for name, moment in former.items()}
        for first, second in pairwise(former):
            if former[first] < former[second] and moved[first] >= moved[second]:
                moved[second] = moved[first] + (former[second] - former[first])
        return moved


@dataclass(frozen=True)
class Moved:
    """What a system is told of a row that has been given its times in a postponed event."""

    former: Times
    former_start: datetime | None
    # Whether the event's new start is still to come.
    begins_anew: bool

    def comes_again(self, lock: Lock, row: models.Model, column: str) -> bool:
        """Whether this time had passed, and is to come again in an event that begins anew."""
        former = self.former.get(column)
        return bool(self.begins_anew and former and former <= lock.now < getattr(row, column))


def wall_clock(moment: datetime, zone: tzinfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None)


@cache
def calendar_columns(model: Any) -> list[str]:
    also = _purpose(model).also
    return [
        column.name
        for column in model._meta.concrete_fields
        if isinstance(column, models.DateTimeField) and (column.editable or column.name in also)
    ]


def times_of(row: models.Model) -> dict[str, datetime]:
    return {name: moment for name in calendar_columns(type(row)) if (moment := getattr(row, name))}


def dated_rows(game: Game) -> Iterator[models.QuerySet[Any]]:
    """Of each set-up model but the game's own, the rows that have a calendar time."""
    for model in set_up_models():
        if model is Game or not (columns := calendar_columns(model)):
            continue
        rows = rows_in_game(model, game.pk).filter(_purpose(model).on_calendar)
        for heir in set_up_models():
            if model in heir._meta.get_parent_list():
                rows = rows.exclude(pk__in=rows_in_game(heir, game.pk).values("pk"))
        yield rows.exclude(**dict.fromkeys(columns))


def beginning_of(game: Game) -> datetime | None:
    """The event's start or, with none, the earliest time at which something is planned to begin."""
    if game.starts_at:
        return game.starts_at
    beginnings = []
    for row, times in _all_times(game):
        begins, made = times.get(calendar_columns(type(row))[0]), getattr(row, "created_at", None)
        if begins and not (made and abs(begins - made) < AT_ONCE):
            beginnings.append(begins)
    return min(beginnings, default=None)


def _all_times(game: Game) -> Iterator[tuple[models.Model, Times]]:
    yield game, times_of(game)
    for rows in dated_rows(game):
        yield from ((row, times_of(row)) for row in rows.iterator())


def _purpose(model: Any) -> SetUp:
    said = purpose_of(model)
    return said if isinstance(said, SetUp) else SetUp()
