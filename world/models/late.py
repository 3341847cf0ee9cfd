"""What it takes to judge something that a phone did with no signal, and sends later."""

from datetime import timedelta

from django.db import models

from world.models.games import Game
from world.models.players import Player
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


class Dispute(models.Model):
    """A claim that arrived second, but says that it was first. Only a GM can act on it."""

    purpose = Play()

    class State(models.TextChoices):
        OPEN = "open"
        MOVED = "moved"
        DISMISSED = "dismissed"

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    claimant = models.ForeignKey(Player, models.CASCADE, related_name="+")
    winner = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    # Names the one thing that was won, whatever its system.
    prize = models.CharField(max_length=80)
    label = models.CharField(max_length=200)
    # Not a foreign key: the winner may have discarded it. Null if no item was won.
    entry_id = models.UUIDField(null=True)
    claimed_at = models.DateTimeField()
    won_at = models.DateTimeField()
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["claimant", "prize"], name="one_dispute_per_claim")]

    def __str__(self) -> str:
        return self.label
