"""Moves a whole game to a new start."""

from datetime import UTC, date, datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.utils.dateparse import parse_date, parse_datetime
from django.utils.translation import gettext as _

from game.files.whole.staging import Stage
from world.files.roles import UNDATED

YEARS = range(2000, 3000)


def new_start(stage: Stage, typed: str) -> tuple[datetime | None, timedelta]:
    """The event's start, and how much later everything is. `typed` is in the time zone of the file's game."""
    game = stage.game
    if not typed:
        return game.starts_at, timedelta()
    dates = [one for one in stage.dates if one.year > UNDATED.year + 20 and one != game.ends_at]
    old = game.starts_at or min(dates, default=None)
    start = _parse(typed)
    if not isinstance(start, datetime):
        start = datetime.combine(start, old.astimezone(game.zone).time() if old else time())
    start = start.replace(tzinfo=start.tzinfo or game.zone)
    shift = start - old if old else timedelta()
    # Now, and not after some batches have been written.
    if max(stage.dates, default=start) > datetime.max.replace(tzinfo=UTC) - max(shift, timedelta()):
        raise OverflowError
    return start, shift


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
