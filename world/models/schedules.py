import uuid
from datetime import datetime
from functools import cached_property

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from world.models.fields import range_constraint, within
from world.models.games import Game
from world.models.purposes import SetUp
from world.models.timed import Timed
from world.rules.timetables import ALWAYS, Span, Timetable

RANGE_DELAY_MINUTES = (1, 1440)


class Schedule(models.Model):
    purpose = SetUp()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="schedules")
    name = models.CharField(_("name"), max_length=100)

    class Meta:
        verbose_name = _("schedule")
        verbose_name_plural = _("schedules")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def timetable(self) -> Timetable:
        return Timetable(tuple(one.span for one in self.ranges.all()), self.game.zone)


class ScheduleRange(models.Model):
    purpose = SetUp()

    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="ranges")
    start = models.TimeField(_("from"))
    end = models.TimeField(_("until"))
    delay_minutes = models.IntegerField(
        _("delay, minutes (empty: does not respawn)"),
        null=True,
        blank=True,
        validators=within(RANGE_DELAY_MINUTES),
    )

    class Meta:
        verbose_name = _("time of day")
        verbose_name_plural = _("times of day")
        ordering = ["start"]
        constraints = [range_constraint("delay_minutes", RANGE_DELAY_MINUTES)]

    def __str__(self) -> str:
        delay = _("%d min") % self.delay_minutes if self.delay_minutes else _("does not respawn")
        return f"{self.start:%H:%M}–{self.end:%H:%M}: {delay}"

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.delay_minutes)


class Scheduled(Timed):
    """A row whose respawns may follow a schedule."""

    # For lists, so that `timetable` costs no query a row.
    WITH_TIMETABLE = ("schedule__ranges", "schedule__game")

    schedule = models.ForeignKey(
        Schedule,
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("schedule"),
        help_text=_("Other delays, or none, at some times of day."),
    )

    class Meta:
        abstract = True

    @property
    def timetable(self) -> Timetable:
        return self.schedule.timetable if self.schedule else ALWAYS

    def expected_at(self, timer: datetime | None) -> datetime | None:
        """When a respawn with this timer will really happen."""
        if timer is None or self.schedule is None:
            return timer
        return self.timetable.next_open(max(timer, self.schedule.game.timer_clock(timezone.now())))

    def may_return(self, timer: datetime | None, now: datetime, timer_now: datetime) -> bool:
        return timer is not None and timer <= timer_now and self.timetable.next_open(now) == now

    def wait_for(
        self, timer: datetime | None, now: datetime, timer_now: datetime
    ) -> tuple[datetime | None, datetime | None]:
        """A running timer or, once that has run out in a closed range, the calendar time when it opens."""
        if timer is None or self.schedule is None or timer > timer_now:
            return timer, None
        return None, self.timetable.next_open(now)
