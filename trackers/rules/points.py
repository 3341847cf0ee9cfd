"""What both protocols come down to: a key, and points. A value that makes no sense drops its point."""

import json
import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from world.geo.belief import Sighting
from world.geo.fixes import Fix

# A phone's GPS under trees. For an app that gives none, or 0 for "unknown".
USUAL_ACCURACY = 15
# No date in seconds is larger before the year 5000, and none in milliseconds smaller since 1974.
LARGEST_SECONDS = 1e11
# A point up to this far ahead is of now. Beyond, the phone's clock says nothing.
FASTEST_CLOCK = timedelta(minutes=5)
# In a query, the plus of an offset arrives as a space unless it was escaped.
LOST_PLUS = re.compile(r"(:\d\d(?:\.\d+)?) (\d\d(?::?\d\d)?)$")
# How often the apps are set to report.
INTERVAL_SECONDS = 10


class Report(NamedTuple):
    # None if the request is too broken to tell.
    key: str | None
    points: list[Sighting]


def point(latitude: Any, longitude: Any, accuracy: Any, timestamp: Any, now: datetime) -> list[Sighting]:
    """One, or none."""
    north, east, meters = _number(latitude), _number(longitude), _number(accuracy)
    at = now if timestamp in (None, "") else _moment(timestamp)
    # An app with no fix yet sends 0, 0.
    if north is None or east is None or abs(north) > 90 or abs(east) > 180 or north == east == 0:
        return []
    if at is None or at > now + FASTEST_CLOCK:
        return []
    fix = Fix(north, east, meters if meters and meters > 0 else USUAL_ACCURACY, from_tracker=True)
    return [Sighting(fix, min(at, now))]


def parse_json(body: bytes) -> Any:
    """None for what is no JSON."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def objects_in(value: Any) -> Iterable[dict[str, Any]]:
    """One object, or a batch of them."""
    return (one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict))


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and not isinstance(value, bool) else None


def _moment(value: Any) -> datetime | None:
    try:
        if (number := _number(value)) is not None:
            return datetime.fromtimestamp(number / 1000 if number > LARGEST_SECONDS else number, UTC)
        written = datetime.fromisoformat(LOST_PLUS.sub(r"\1+\2", value))
        return written.astimezone(UTC) if written.tzinfo else written.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return None
