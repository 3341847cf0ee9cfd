"""What it takes to judge something that a phone did with no signal, and sends later."""

from datetime import timedelta

from django.db import models

from world.models.games import Game
from world.models.purposes import Play

# By how much a phone may be wrong about when it did something.
CLOCK_SLACK = timedelta(minutes=1)


class Standstill(models.Model):
    """A pause, or an end, that has been lifted."""

    purpose = Play(outlives_reset=True)

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    was_over = models.BooleanField()
    since = models.DateTimeField()
    until = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.since} to {self.until}"
