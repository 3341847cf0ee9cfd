from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from world.rules.timetables import Span, Timetable

BERLIN = ZoneInfo("Europe/Berlin")


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("until", "moment", "opens"),
    [
        (time(6, 7), "2025-07-01T19:59:59", "2025-07-01T19:59:59"),
        (time(6, 7), "2025-07-01T20:00", "2025-07-02T04:07"),
        (time(6), "2025-10-25T21:30", "2025-10-26T05:00"),
        (time(6), "2026-03-28T22:30", "2026-03-29T04:00"),
        (time(2, 30), "2026-03-28T22:30", "2026-03-29T01:00"),
        (time(2, 30), "2025-10-25T21:30", "2025-10-26T00:30"),
    ],
    ids=["open", "midnight", "autumn", "spring", "an end that is skipped", "an end that comes twice"],
)
def test_a_closed_night_opens_by_the_wall_clock(until, moment, opens):
    assert Timetable((Span(time(22), until, None),), BERLIN).next_open(utc(moment)) == utc(opens)
