"""Reads a time as ISO 8601, GDAL and spreadsheets write it."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo

from dateutil import parser, tz
from django.utils.translation import gettext as _

from world.files.checking import shown

_MONTH = "(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]{0,6}"
# dateutil makes a date of nearly anything, so it gets only whole dates with a year of four digits.
_WRITTEN = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)\d{4}"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{4}}|{_MONTH} \d\d?,? \d{{4}})"
    r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?: ?(?:Z|UTC|GMT|[+-]\d\d?(?::?\d\d)?))?)?",
    re.ASCII,
)


class TimeError(ValueError):
    """Its text is fit to show to the person who made the file."""


def read_time(key: str, text: str) -> datetime:
    """Naive if the text has no offset."""
    time = None
    with suppress(ValueError):
        time = datetime.fromisoformat(text)
    if time is None and len(text) < 100:
        time = _read_written(key, text)
    # The first and last years overflow when they are moved to another zone.
    if time is None or not 1 < time.year < 9999:
        problem = _("%(key)s must be a time like 2030-06-01 18:00, not %(value)s.")
        raise TimeError(problem % {"key": key, "value": shown(text)})
    return time


def in_zone(key: str, time: datetime, zone: tzinfo) -> datetime:
    local = time.replace(tzinfo=zone)
    if not tz.datetime_exists(local) or local.utcoffset() != local.replace(fold=1).utcoffset():
        problem = _("The clocks change at %(key)s %(value)s. Add its offset, like +02:00.")
        raise TimeError(problem % {"key": key, "value": time.isoformat(" ", "minutes")})
    return local


def _read_written(key: str, text: str) -> datetime | None:
    # dateutil would read "UTC+2" as two hours behind, as POSIX does.
    plain = re.sub(r"(?:UTC|GMT)(?=[+-])", "", " ".join(text.upper().split()))
    if not (match := _WRITTEN.fullmatch(plain)):
        return None
    day_first = False
    if match["mark"]:
        first, second = int(match["first"]), int(match["second"])
        day_first = match["mark"] == "." or first > 12
        if not day_first and first != second and second <= 12:
            problem = _("%(key)s %(value)s may have the day or the month first. Write it like 2030-06-01.")
            raise TimeError(problem % {"key": key, "value": shown(text)})
    try:
        time = parser.parse(plain, dayfirst=day_first, tzinfos=_zone)
        # An offset of a day or more fails only when it is asked for.
        time.utcoffset()
    except (ValueError, OverflowError):
        return None
    return time


def _zone(_name: str | None, offset: int | None) -> tzinfo | None:
    return None if offset is None else tz.tzoffset(None, offset)
