import uuid

from django.db import models

from traders.models.traders import Trader
from world.models import Player, Timed
from world.models.purposes import Play


class Deal(Timed):
    """What a person who plays a trader has put to a player. Other terms are another row."""

    purpose = Play()
    running_timers = {"lapses_at": models.Q(state="open")}

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        LAPSED = "lapsed"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    trader = models.ForeignKey(Trader, models.SET_NULL, null=True, related_name="+")
    trader_name = models.CharField(max_length=100)
    played_by = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # The ids of bag entries, and counts by the ids of items.
    sell = models.JSONField()
    buy = models.JSONField()
    # The same as the player reads it: lists of `{name, count}`.
    gives = models.JSONField(default=list)
    gets = models.JSONField(default=list)
    # What the player pays, and would pay unhaggled. Below zero, they are paid.
    total = models.BigIntegerField()
    list_total = models.BigIntegerField()
    lapses_at = models.DateTimeField()
    # The code of the refusal by which it failed.
    refusal = models.CharField(max_length=40, blank=True)

    class Meta(Timed.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["player"], condition=models.Q(state="open"), name="one_open_deal_per_player"
            )
        ]

    def __str__(self) -> str:
        price = f"{-self.total:+d}"
        haggled = f" ({self.list_total - self.total:+d})" if self.total != self.list_total else ""
        return f"{self.trader_name}: {price}{haggled}"
