from django.db import models

from world.models.games import Game
from world.models.items import Item
from world.models.players import Player
from world.models.purposes import Play
from world.models.teams import Team


class Find(models.Model):
    """That a player found an item while in a team. It stays when the item is sold, used or passed on."""

    purpose = Play()

    # Its bag entry's, which may be gone.
    id = models.UUIDField(primary_key=True, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="finds")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="+")
    item = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="+")
    # What the item was worth then. It counts only once the item's type is deleted.
    value = models.IntegerField()

    def __str__(self) -> str:
        return f"Find {self.pk}"
