"""Where players were last seen. Fixes stay in memory, outside the lock, and are saved in batches."""

import threading
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from world.db import bulk
from world.db.transactions import write_transaction
from world.geo.fixes import Fix
from world.geo.geometry import distance
from world.models import Jump, LastPosition, Player

# A player who has been silent for longer could be anywhere, and detects nothing.
FIX_LIFETIME = timedelta(minutes=5)
# Metres a second, as of a car on a forest road, and what GPS may be off by without saying so.
TOP_SPEED = 20
JUMP_ALLOWANCE_METERS = 100
# In degrees, and anywhere less than the allowance: such a move needs no measuring.
STEP = JUMP_ALLOWANCE_METERS / 112_000


class Sighting(NamedTuple):
    fix: Fix
    at: datetime

    def is_fresh(self, now: datetime) -> bool:
        return now - self.at <= FIX_LIFETIME


# Called, in the reporter's thread, with the game's id, the player's id and the sighting.
listeners: list[Callable[[int, UUID, Sighting], None]] = []

_unsaved: dict[UUID, Sighting] = {}
_saved: dict[UUID, Sighting] = {}
_jumps: dict[UUID, Jump] = {}
_game_ids: set[int] = set()
_guard = threading.Lock()


def report(game_id: int, player_id: UUID, fix: Fix) -> None:
    sighting = Sighting(fix, timezone.now())
    with _guard:
        before = _unsaved.get(player_id) or _saved.get(player_id)
        _unsaved[player_id] = sighting
        _game_ids.add(game_id)
        if before and (jump := _jump(player_id, before, sighting)):
            _jumps[player_id] = jump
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
        batch, jumps, game_ids = dict(_unsaved), dict(_jumps), list(_game_ids)
        _jumps.clear()
    if not batch:
        return
    with write_transaction():
        # In order, so that two processes cannot deadlock.
        still_here = Player.objects.filter(game_id__in=game_ids).order_by("pk").values_list("pk", flat=True)
        bulk.replace_all(LastPosition, _columns({one: batch[one] for one in still_here if one in batch}))
        # In practice mode, jumping is how players move.
        serious = Player.objects.filter(pk__in=jumps, game__practice=False).values_list("pk", flat=True)
        bulk.insert_all([jumps[player_id] for player_id in serious])
    with _guard:
        for player_id, saved in batch.items():
            if _unsaved.get(player_id) is saved:
                _saved[player_id] = _unsaved.pop(player_id)


def forget(player_ids: Iterable[UUID]) -> None:
    with _guard:
        for player_id in player_ids:
            for memory in (_unsaved, _saved, _jumps):
                memory.pop(player_id, None)


def _jump(player_id: UUID, before: Sighting, after: Sighting) -> Jump | None:
    if abs(before.fix.latitude - after.fix.latitude) + abs(before.fix.longitude - after.fix.longitude) < STEP:
        return None
    seconds, meters = (after.at - before.at).total_seconds(), distance(before.fix.place, after.fix.place)
    possible = JUMP_ALLOWANCE_METERS + before.fix.accuracy + after.fix.accuracy + TOP_SPEED * max(seconds, 0)
    return (
        Jump(player_id=player_id, at=after.at, meters=meters, seconds=seconds) if meters > possible else None
    )


def _columns(sightings: dict[UUID, Sighting]) -> dict[str, list[Any]]:
    fixes = [seen.fix for seen in sightings.values()]
    return {
        "player_id": list(sightings),
        "latitude": [fix.latitude for fix in fixes],
        "longitude": [fix.longitude for fix in fixes],
        "accuracy": [fix.accuracy for fix in fixes],
        "at": [seen.at for seen in sightings.values()],
    }
