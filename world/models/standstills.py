"""What it takes to judge something that a phone did with no signal, and sends later."""

from datetime import datetime, timedelta

from django.db import models

from world.db.compiled import compiled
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

    @classmethod
    def around(cls, game: Game, moment: datetime, *, was_over: bool) -> "Standstill | None":
        later = standstills_after(game.pk, moment)
        return next((one for one in later if one.was_over == was_over and one.since <= moment), None)

    @classmethod
    def seconds_between(cls, game: Game, since: datetime, until: datetime) -> float:
        """How much of that time the game stood still."""
        overlapping = (one for one in standstills_after(game.pk, since) if one.since < until)
        return sum((min(one.until, until) - max(one.since, since)).total_seconds() for one in overlapping)


@compiled
def standstills_after(game_id: int, moment: datetime) -> models.QuerySet[Standstill]:
    """Those that were lifted after it, the last first."""
    return Standstill.objects.filter(game_id=game_id, until__gt=moment).order_by("-until")
