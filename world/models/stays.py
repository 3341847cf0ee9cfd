from django.db import models

from world.models.players import Player
from world.models.purposes import Secret


class Stay(models.Model):
    """A player is inside a fence. Each watch has a table of its own, with `Secret(whereabouts=True)`."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    fence = models.CharField(max_length=64)
    since = models.DateTimeField()

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["player", "fence"], name="one_%(app_label)s_%(class)s")
        ]


class Presence(Stay):
    """A player is in an area that a quest sends people to."""

    purpose = Secret(whereabouts=True)

    # For each timed visit that this stay serves: the seconds counted, and the timestamp up to which.
    clocks = models.JSONField(default=dict)

    class Meta(Stay.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player} in {self.fence}"
