from django.db import models

from world.models import Team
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
