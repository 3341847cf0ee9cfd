"""Takes an event, and all that is planned for it, to another start."""

from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.db import bulk
from world.engine.dates import Move, Moved, dated_rows, times_of
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.engine.systems import System, with_timers
from world.games.actions.games import update_game
from world.games.signals import row_postponed
from world.models import Game

# Stands in for the system of a model that has none.
NO_TIMERS = System(settle=lambda lock, row: row.save())


def postpone_game(*, game: Game, starts_at: datetime, by: str = "", **settings: Any) -> Game:
    """To an earlier start too. Other settings are changed with it, and an end among them is not moved."""
    starts_at = starts_at.astimezone(UTC)
    with locked(game.pk, by=by) as lock:
        game, former_start = lock.game, lock.game.starts_at
        if game.over_since(lock.now):
            raise Refusal(Code.GAME_OVER, _("The game is over. Reopen it first."))
        try:
            move = Move.of(game, starts_at, ZoneInfo(settings.get("time_zone", game.time_zone)))
            settings = {"ends_at": move.times(times_of(game)).get("ends_at"), **settings}
            if settings["ends_at"] and starts_at < settings["ends_at"] <= lock.now:
                raise ValidationError({"starts_at": _("With that start, the event would be over already.")})
            update_game(game=game, by=by, starts_at=starts_at, **settings)
            if starts_at != former_start:
                _move_plans(lock, move, former_start)
                lock.emit("game.postponed", game)
        except OverflowError as error:
            raise ValidationError({"starts_at": _("That start moves a date out of the calendar.")}) from error
    return lock.game


def _move_plans(lock: Lock, move: Move, former_start: datetime | None) -> None:
    systems = {system.model: system for system in with_timers()}
    begins_anew = bool(lock.game.starts_at and lock.game.starts_at > lock.now)

    def moved(row: Any, system: System) -> Any:
        former = times_of(row)
        for name, moment in move.times(former).items():
            setattr(row, name, moment)
        for follow in row_postponed.receivers_in(system):
            follow(lock, row, Moved(former, former_start, begins_anew))
        return row

    for dated in dated_rows(lock.game):
        system = systems.get(dated.model, NO_TIMERS)
        rows = list(dated.prefetch_related(*system.related))
        if system.advance:
            with bulk.saving_changes(rows):
                bulk.insert_all([made for row in rows if (made := system.advance(lock, moved(row, system)))])
        else:
            for row in rows:
                system.settle(lock, moved(row, system))
