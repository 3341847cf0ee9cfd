from datetime import datetime

from django.db import models

from world.models import Game, Team
from world.models.purposes import Play


class PointsLine(models.Model):
    """Points that a team was given or lost. They count under every ranking."""

    purpose = Play()

    team = models.ForeignKey(Team, models.CASCADE, related_name="points_lines")
    at = models.DateTimeField()
    amount = models.BigIntegerField()
    reason = models.CharField(max_length=200, blank=True)
    actor = models.CharField(max_length=150, blank=True)

    class Meta:
        app_label = "world"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.team} {self.amount:+}"


class Holding(models.Model):
    """What a team holds or has held, such as a control point. It earns with no tick."""

    purpose = Play()
    # For one that an undo brings back.
    running_timers = {"since": models.Q()}

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    team = models.ForeignKey(Team, models.CASCADE, related_name="holdings", db_index=False)
    key = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    per_minute = models.IntegerField()
    # On the timers' clock. Empty once it is no longer held.
    since = models.DateTimeField(null=True)
    # What was earned before that and made no whole point, in sixtieths of a point.
    remainder = models.FloatField(default=0)

    class Meta:
        app_label = "world"
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["team", "key"], name="one_holding_per_team"),
            models.UniqueConstraint(
                fields=["game", "key"], condition=models.Q(since__isnull=False), name="one_holder_at_a_time"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.team}: {self.name}"

    def earned(self, until: datetime) -> tuple[int, float]:
        """The whole points that have no line yet, and the remainder."""
        seconds = max((until - self.since).total_seconds(), 0) if self.since else 0
        points, remainder = divmod(round(self.remainder + seconds * self.per_minute, 6), 60)
        return int(points), remainder


class PastScores(models.Model):
    """The teams' scores at one time, for the chart."""

    purpose = Play()

    game = models.ForeignKey(Game, models.CASCADE, related_name="past_scores")
    at = models.DateTimeField()
    # By the team's id.
    scores = models.JSONField()

    class Meta:
        app_label = "world"
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.at)
