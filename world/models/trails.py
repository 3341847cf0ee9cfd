from datetime import datetime, timedelta
from uuid import UUID

from django.db import models

from world.db.compiled import compiled
from world.models.players import Player
from world.models.purposes import Play

# A phone that has signal sends the rest of its trail sooner than this.
PATIENCE = timedelta(seconds=90)


class JudgedTime(models.Model):
    """The times of which a player's trails have told, so that none counts twice. It holds no position."""

    purpose = Play()

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    # As `world.rules.spans` keeps them.
    spans = models.JSONField(default=list)
    # While more of a trail follows: when its next fix was taken, and when that was said.
    next_fix_at = models.DateTimeField(null=True)
    told_at = models.DateTimeField(null=True)
    # The last fix by the phone's own clock, and the seconds that were added to get the server's time.
    phone_time = models.FloatField(null=True)
    phone_offset = models.FloatField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.player)

    @classmethod
    def of(cls, player: Player) -> "JudgedTime":
        """Unsaved, before their first trail."""
        return next(iter(_judged(player.pk)), None) or cls(player=player)

    @classmethod
    def unfinished(cls, player: Player) -> "JudgedTime | None":
        return judged if (judged := cls.of(player)).next_fix_at else None

    def is_rest_overdue(self, moment: datetime) -> bool:
        return self.told_at is None or moment > self.told_at + PATIENCE


@compiled
def _judged(player_id: UUID) -> models.QuerySet[JudgedTime]:
    return JudgedTime.objects.filter(player_id=player_id)
