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
    at = models.DateTimeField(editable=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.text
