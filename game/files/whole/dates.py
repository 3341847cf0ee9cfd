"""When the event of an imported game is. What was typed for the new game comes before what the file says."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.dateparse import parse_date, parse_datetime
from django.utils.translation import gettext as _

from game.files.whole.staging import Stage
from world.engine.dates import Move, beginning_of, times_of
from world.models import Game

YEARS = range(2000, 3000)
# A server that was told no zone has this one, and no field does.
NO_ZONE = ("UTC", "Etc/UTC")


def event_of(game: Game, stage: Stage, typed: str) -> tuple[dict[str, Any], Move]:
    """The game's settings about its event, and how the file's times move. `typed` is a start, or empty."""
    source = stage.game
    keeps_zone = times_of(game) and game.time_zone not in NO_ZONE
    zone = game.zone if keeps_zone else source.zone
    start = _start(typed, zone, game if game.starts_at else source) if typed else game.starts_at
    move = Move.of(source, start, zone) if start else Move(timedelta(), source.zone, zone)
    # An overflow must come now, and not after some batches have been written.
    for moment in (min(stage.dates), max(stage.dates)) if stage.dates else ():
        move(moment)
    settings = {"time_zone": zone.key, **move.times(times_of(source))}
    if start:
        settings["starts_at"] = start
    if game.ends_at:
        end = game.ends_at
        if start and game.starts_at and start != game.starts_at:
            end = Move.of(game, start, zone)(end)
        settings |= {"ends_at": end, "end_automatically": game.end_automatically}
    return settings, move


def _start(typed: str, zone: ZoneInfo, former: Game) -> datetime:
    start = _parse(typed)
    if not isinstance(start, datetime):
        old = beginning_of(former)
        start = datetime.combine(start, old.astimezone(former.zone).time() if old else time())
    if start.tzinfo is None:
        start = start.replace(tzinfo=zone, fold=0)
        _require_once(start)
    return start.astimezone(UTC)


def _require_once(start: datetime) -> None:
    first, second = start.timestamp(), start.replace(fold=1).timestamp()
    if first == second:
        return
    problem = (
        _("There is no such time as %(start)s in %(zone)s: the clocks skip it. Choose another start.")
        if first > second
        else _("%(start)s happens twice in %(zone)s, as the clocks go back. Choose another start.")
    )
    raise ValidationError(problem % {"start": f"{start:%Y-%m-%d %H:%M}", "zone": start.tzinfo})


def _parse(typed: str) -> date:
    try:
        start = parse_date(typed) or parse_datetime(typed)
    except ValueError:
        start = None
    if start is None or start.year not in YEARS:
        raise ValidationError(
            _("“%(start)s” is no start. Write it like 2030-06-01 or 2030-06-01 18:00.") % {"start": typed}
        )
    return start
