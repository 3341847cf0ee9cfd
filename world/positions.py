"""Where players were last seen. Fixes stay in memory, outside the lock, and are saved in batches."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from world.fixes import Fix
from world.models import LastPosition, Player

# A player who has been silent for longer could be anywhere, and detects nothing.
FIX_LIFETIME = timedelta(minutes=5)


class Sighting(NamedTuple):
    fix: Fix
    at: datetime

    def is_fresh(self, now: datetime) -> bool:
        return now - self.at <= FIX_LIFETIME


# Called, in the reporter's thread, with the game's id, the player's id and the sighting.
listeners: list[Callable[[int, UUID, Sighting], None]] = []

_unsaved: dict[UUID, Sighting] = {}
_guard = threading.Lock()


def report(game_id: int, player_id: UUID, fix: Fix) -> None:
    sighting = Sighting(fix, timezone.now())
    with _guard:
        _unsaved[player_id] = sighting
    for listener in listeners:
        listener(game_id, player_id, sighting)


def last_sightings(player_ids: list[UUID]) -> dict[UUID, Sighting]:
    # Memory first: a fix that leaves it meanwhile is then found in the table.
    found = {player_id: seen for player_id in player_ids if (seen := _unsaved.get(player_id))}
    for row in LastPosition.objects.filter(player_id__in=player_ids):
        if row.player_id not in found or found[row.player_id].at < row.at:
            found[row.player_id] = Sighting(Fix(row.latitude, row.longitude, row.accuracy), row.at)
    return found


def save_batch() -> None:
    with _guard:
        batch = dict(_unsaved)
    if not batch:
        return
    with transaction.atomic():
        still_here = Player.objects.filter(pk__in=batch).order_by("pk").values_list("pk", flat=True)
        LastPosition.objects.bulk_create(
            [_row(player_id, batch[player_id]) for player_id in still_here],
            update_conflicts=True,
            unique_fields=["player"],
            update_fields=["latitude", "longitude", "accuracy", "at"],
        )
    with _guard:
        for player_id, saved in batch.items():
            if _unsaved.get(player_id) is saved:
                del _unsaved[player_id]


def _row(player_id: UUID, seen: Sighting) -> LastPosition:
    fix = seen.fix
    return LastPosition(
        player_id=player_id, latitude=fix.latitude, longitude=fix.longitude, accuracy=fix.accuracy, at=seen.at
    )
