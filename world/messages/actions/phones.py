"""Which phones the server hears, and their batteries. Reports stay in memory, and are saved in batches."""

import threading
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from world.db import bulk
from world.db.transactions import write_transaction
from world.messages.models import Phone
from world.models import Player

REACHABLE_FOR = timedelta(seconds=60)
# A report with no news is saved only if the last one is this old.
RENEW_AFTER = timedelta(seconds=15)
SAVE_EVERY = timedelta(seconds=2)


class Battery(NamedTuple):
    percent: int
    charging: bool


class _Report(NamedTuple):
    reachable_until: datetime
    battery: Battery | None


_latest: dict[UUID, _Report] = {}
_unsaved: set[UUID] = set()
_claimed_at: datetime | None = None
_guard = threading.Lock()


def note_heard(player_id: UUID, battery: Battery | None) -> None:
    """Costs no query."""
    new = _Report(timezone.now() + REACHABLE_FOR, battery)
    with _guard:
        old = _latest.get(player_id)
        if not old or old.battery != battery or abs(new.reachable_until - old.reachable_until) >= RENEW_AFTER:
            _latest[player_id] = new
            _unsaved.add(player_id)


def note_gone(player_id: UUID, battery: Battery | None) -> None:
    """A socket has closed. If the player has another, its next message puts this right."""
    with _guard:
        _latest[player_id] = _Report(timezone.now(), battery)
        _unsaved.add(player_id)


def claim_save() -> bool:
    """Whether the caller should call `save_batch`."""
    global _claimed_at
    now = timezone.now()
    with _guard:
        if not _unsaved or (_claimed_at and abs(now - _claimed_at) < SAVE_EVERY):
            return False
        _claimed_at = now
        return True


def save_batch() -> None:
    if not _unsaved:
        return
    with write_transaction():
        with _guard:
            batch = {player_id: _latest[player_id] for player_id in _unsaved}
            _unsaved.clear()
        # In order, so that two processes cannot deadlock.
        ids = sorted(Player.objects.filter(pk__in=batch).values_list("pk", flat=True))
        if not ids:
            return
        reports = [batch[player_id] for player_id in ids]
        columns: dict[str, list[Any]] = {
            "player_id": ids,
            "reachable_until": [one.reachable_until for one in reports],
            "battery_percent": [one.battery.percent if one.battery else None for one in reports],
            "charging": [bool(one.battery and one.battery.charging) for one in reports],
            "saved_at": [timezone.now()] * len(ids),
        }
        bulk.replace_all(Phone, columns)
