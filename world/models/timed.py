from datetime import datetime
from typing import ClassVar

from django.db import models

from world.models.games import Game


def earliest(*moments: datetime | None) -> datetime | None:
    return min((moment for moment in moments if moment), default=None)


class Timed(models.Model):
    """A row that changes by itself, when `due_at` comes."""

    # The columns that fast-forward and pause move, each with the rows in which it is a running timer.
    running_timers: ClassVar[dict[str, models.Q]] = {}

    # Whether it tells the story. Nothing of that happens in a pause, even if its time had come before.
    waits_for_resume: ClassVar[bool] = False

    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    # The next running timer, the next calendar time (which nothing moves), and the earlier of the two.
    timer_at = models.DateTimeField(null=True, editable=False)
    calendar_at = models.DateTimeField(null=True, editable=False)
    due_at = models.DateTimeField(null=True, editable=False, db_index=True)

    class Meta:
        abstract = True
        # For one game's due rows; by the game alone, a sweep would read them all.
        indexes = [models.Index(fields=["game", "due_at"], name="%(class)s_due_in_game")]

    @classmethod
    def after_standstill(cls, game: Game, since: datetime, until: datetime) -> None:
        """For what a pause or the end holds up, but fast-forward leaves alone. Running timers have moved."""

    def is_held_up(self, game: Game, now: datetime) -> bool:
        return bool(game.over_since(now) or (self.waits_for_resume and game.paused_at))

    def set_deadlines(self, *, timer: datetime | None, calendar: datetime | None = None) -> None:
        self.timer_at, self.calendar_at = timer, calendar
        self.due_at = earliest(timer, calendar)
