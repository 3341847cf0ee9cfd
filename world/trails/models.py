from django.db import models

from world.models import Player
from world.models.purposes import Play


class JudgedTime(models.Model):
    """The times of which a player's trails have told, so that none counts twice. It holds no position."""

    purpose = Play()

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    # As `world.rules.spans` keeps them.
    spans = models.JSONField(default=list)

    class Meta:
        app_label = "world"
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.player)
