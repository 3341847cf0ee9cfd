import uuid

from django.db import models

from world.models import Game, Player
from world.models.purposes import Secret


class Handover(models.Model):
    """What a player offers to whoever has the code. Nothing is set aside, so its expiry needs no timer."""

    purpose = Secret()

    class State(models.TextChoices):
        OPEN = "open"
        TAKEN = "taken"
        CANCELLED = "cancelled"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    giver = models.ForeignKey(Player, models.CASCADE, related_name="+")
    code_fingerprint = models.CharField(max_length=64)
    # Not keys, since the giver may part with an entry meanwhile.
    entry_ids = models.JSONField(default=list)
    money = models.PositiveBigIntegerField(default=0)
    expires_at = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    taker_name = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("game", "code_fingerprint"), name="handover_code_once_per_game"),
        )

    def __str__(self) -> str:
        return self.giver.name
