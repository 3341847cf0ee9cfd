"""Fires and moves the deadlines of `Timed` rows."""

import logging
import time
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from world import bulk, outages
from world.lock import Lock, locked
from world.models import Game
from world.systems import System, installed

logger = logging.getLogger(__name__)

# The lock is given up between batches, so that a pickup never waits long behind a sweep.
BATCH_SIZE = 100
# SQLite's waiting writers poll; without a gap they would never find the lock free.
GAP_SECONDS = 0.01
RETRY_AFTER = timedelta(seconds=30)
PLAYER_SWEEP_INTERVAL = timedelta(seconds=1)
EVERY_ROW = Q()

_last_player_sweep: dict[int, datetime] = {}


def sweep(system: System, only: Q = EVERY_ROW) -> None:
    """Settle everything that is due, taking the games in turns."""
    game_ids = set(due_rows(system, timezone.now()).filter(only).values_list("game_id", flat=True))
    while game_ids:
        game_ids = {game_id for game_id in game_ids if _settle_batch(system, game_id, only) == BATCH_SIZE}
        time.sleep(GAP_SECONDS if game_ids else 0)


def sweep_game(game_id: int) -> None:
    for system in installed():
        while _settle_batch(system, game_id) == BATCH_SIZE:
            time.sleep(GAP_SECONDS)


def claim_player_sweep(game_id: int) -> bool:
    """Whether a location update should sweep now. Throttled, because there are hundreds a second."""
    now = timezone.now()
    last = _last_player_sweep.get(game_id)
    if last and abs(now - last) < PLAYER_SWEEP_INTERVAL:
        return False
    _last_player_sweep[game_id] = now
    return True


def sweep_for_player(game_id: int) -> None:
    """One batch of each system: keeps the game going while Celery is down, without a long wait."""
    for system in installed():
        if due_rows(system, timezone.now()).filter(game_id=game_id).exists():
            _settle_batch(system, game_id)


def due_rows(system: System, now: datetime) -> QuerySet[Any]:
    # In a paused game the calendar goes on, and timers stand where the pause found them.
    running = Q(game__paused_at=None) | Q(timer_at__lte=F("game__paused_at")) | Q(calendar_at__lte=now)
    return system.model._default_manager.filter(running, due_at__lte=now).order_by()


def move_timers(lock: Lock, shift: timedelta) -> None:
    """Move every running timer of the game, and no calendar time."""
    lock.game.players.exclude(attack_ready_at=None).update(attack_ready_at=F("attack_ready_at") + shift)
    for system in installed():
        rows = system.model._default_manager.filter(game=lock.game)
        for name, running in system.model.running_timers.items():
            rows.filter(running, **{f"{name}__isnull": False}).update(**{name: F(name) + shift})
        moved = F("timer_at") + shift
        rows.exclude(timer_at=None).update(
            timer_at=moved, due_at=Least(moved, Coalesce("calendar_at", moved))
        )


def _settle_batch(system: System, game_id: int, only: Q = EVERY_ROW) -> int:
    try:
        with locked(game_id) as lock:
            due = due_rows(system, lock.now).filter(only, game_id=game_id)
            batch = due.order_by("due_at").prefetch_related(*system.related)[:BATCH_SIZE]
            rows = list(batch)
            if not _settle_together(system, lock, rows):
                for row in batch.all() if system.advance else rows:
                    _settle_or_postpone(system, lock, row)
            return len(rows)
    except Game.DoesNotExist:
        return 0


def _settle_together(system: System, lock: Lock, rows: list[Any]) -> bool:
    """False if the rows must be taken one by one, which also finds any that fails."""
    if system.advance is None:
        return False
    try:
        with lock.savepoint():
            for row in rows:
                system.advance(lock, row)
            bulk.save_all(rows)
    except Exception as error:
        if outages.is_outage(error):
            raise
        return False
    return True


def _settle_or_postpone(system: System, lock: Lock, row: Any) -> None:
    try:
        with lock.savepoint():
            system.settle(lock, row)
    except Exception as error:
        # No fault of the row, which must fire as soon as the database is back.
        if outages.is_outage(error):
            raise
        logger.exception("The timer of %s %s failed and is postponed", system.subject, row.pk)
        system.model._default_manager.filter(pk=row.pk).update(due_at=lock.now + RETRY_AFTER)
