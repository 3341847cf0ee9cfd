from django.db import models

from world.models.games import Game
from world.models.players import Player
from world.models.purposes import Play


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
        app_label = "world"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["claimant", "prize"], name="one_dispute_per_claim")]

    def __str__(self) -> str:
        return self.label
