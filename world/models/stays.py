from django.db import models

from world.models.players import Player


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
