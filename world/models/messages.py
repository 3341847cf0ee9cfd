from django.db import models

from world.models.games import Game
from world.models.players import Player
from world.models.purposes import Play


class Message(models.Model):
    """From a GM. It is stored, so that a PDA that had no signal still gets it."""

    purpose = Play()

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    # Null for everyone.
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    text = models.CharField(max_length=500)
    urgent = models.BooleanField(default=False)
    at = models.DateTimeField(editable=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.text


class MessageRead(models.Model):
    """A player has confirmed a message."""

    purpose = Play()

    message = models.ForeignKey(Message, models.CASCADE, related_name="reads", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["message", "player"], name="one_read_per_player")]

    def __str__(self) -> str:
        return f"{self.message} ({self.player})"
