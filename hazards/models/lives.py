from django.db import models

from world.models import Player, Timed
from world.models.purposes import Play


class Life(Timed):
    """A player with no row is alive, and has no dose."""

    purpose = Play()

    player = models.OneToOneField(Player, models.CASCADE, related_name="+")
    dose = models.FloatField(default=0)
    died_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.player)
