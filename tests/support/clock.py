from datetime import UTC, datetime, timedelta

from django.utils import timezone

from world.engine import systems, timers

START = datetime(2025, 6, 1, 10, 0, tzinfo=UTC)


def after(**span):
    """A time counted from the frozen clock's start."""
    return START + timedelta(**span)


def iso(moment):
    """As the API writes it."""
    return moment.isoformat().replace("+00:00", "Z")


class Clock:
    def __init__(self, traveller):
        self._traveller = traveller

    @property
    def now(self):
        return timezone.now()

    def move_to(self, moment):
        self._traveller.move_to(moment)

    def shift(self, **span):
        """Time passes and no timer fires, as while the server is down."""
        self.move_to(self.now + timedelta(**span))

    def tick(self, **span):
        """Time passes, and then the sweep runs."""
        self.shift(**span)
        for system in systems.with_timers():
            timers.sweep(system)
