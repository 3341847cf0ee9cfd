"""Respawn delays by the time of day, as pure functions of a moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import combinations
from typing import NamedTuple

DAY_MINUTES = 24 * 60
_QUARTER = 15


def _minute(clock: time | datetime) -> int:
    return clock.hour * 60 + clock.minute


class Span(NamedTuple):
    """From `start` up to `end`, maybe across midnight; the whole day if they are equal."""

    start: time
    end: time
    # None: closed, and nothing respawns.
    delay_minutes: int | None

    @property
    def length(self) -> int:
        return (_minute(self.end) - _minute(self.start)) % DAY_MINUTES or DAY_MINUTES

    def minutes_left(self, clock: time | datetime) -> int:
        """0 outside it."""
        return max(self.length - (_minute(clock) - _minute(self.start)) % DAY_MINUTES, 0)


def overlap(spans: Sequence[Span]) -> tuple[Span, Span] | None:
    return next(
        ((a, b) for a, b in combinations(spans, 2) if a.minutes_left(b.start) or b.minutes_left(a.start)),
        None,
    )


def never_opens(spans: Sequence[Span]) -> bool:
    return sum(span.length for span in spans if span.delay_minutes is None) >= DAY_MINUTES


@dataclass(frozen=True)
class Timetable:
    spans: tuple[Span, ...] = ()
    zone: tzinfo = UTC

    def span_at(self, moment: datetime) -> Span | None:
        local = moment.astimezone(self.zone)
        return next((span for span in self.spans if span.minutes_left(local)), None)

    def delay_seconds(self, moment: datetime, own_seconds: float) -> float:
        """Outside every span a spawn's own delay holds. In a closed one, the only wait is for its end."""
        span = self.span_at(moment)
        return own_seconds if span is None else (span.delay_minutes or 0) * 60

    def next_open(self, moment: datetime) -> datetime:
        """The moment itself, unless it is closed then."""
        while (span := self.span_at(moment)) and span.delay_minutes is None:
            # Never past a quarter hour, which is where clocks change.
            step = min(span.minutes_left(moment.astimezone(self.zone)), _QUARTER - moment.minute % _QUARTER)
            moment = moment.astimezone(UTC).replace(second=0, microsecond=0) + timedelta(minutes=step)
        return moment


ALWAYS = Timetable()
