from collections.abc import Iterable
from datetime import UTC, datetime

from django.db import models

from world.geo.belief import Sighting
from world.geo.fixes import Fix
from world.models import Player
from world.models.purposes import Secret

Packed = list[list[float]]


class Tracker(models.Model):
    """What a player's app has sent lately. Each of its requests may reach another process."""

    purpose = Secret(whereabouts=True)

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    # When the last point arrived, and when the newest was taken.
    heard_at = models.DateTimeField()
    newest_at = models.DateTimeField()
    # The last minute's points, since the next step begins at them.
    tail = models.JSONField(default=list)
    # Old points that are not judged yet, and when they will be if no more come.
    waiting = models.JSONField(default=list)
    judge_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.player)


def pack(points: Iterable[Sighting]) -> Packed:
    return [[at.timestamp(), fix.latitude, fix.longitude, fix.accuracy] for fix, at in points]


def unpack(packed: Packed) -> list[Sighting]:
    return [
        Sighting(Fix(latitude, longitude, accuracy, from_tracker=True), datetime.fromtimestamp(at, UTC))
        for at, latitude, longitude, accuracy in packed
    ]
