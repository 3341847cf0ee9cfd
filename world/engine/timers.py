"""Fires and moves the deadlines of `Timed` rows."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from world.db import bulk, journal, outages
from world.db.compiled import compiled
from world.engine.lock import Lock, locked
from world.engine.signals import Signal
from world.engine.systems import System, with_timers
from world.models import Game, Timed
from world.models.games import is_past_its_end

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Timed)

# The lock is given up between batches, so that a pickup never waits long behind a sweep.
BATCH_SIZE = 100
# Batches a game, before a long sweep looks for other games that have fallen due.
ROUNDS_A_LOOK = 10
GAP_SECONDS = 0.01
BATCH_SECONDS = 0.1
RETRY_AFTER = timedelta(seconds=30)
PLAYER_SWEEP_INTERVAL = timedelta(seconds=1)
EVERY_ROW = Q()

# For times on the timers' clock in rows that have no deadline: add this much to them.
timers_moved = Signal[[Lock, timedelta], None]()

_last_player_sweep: dict[int, datetime] = {}
_running_sweeps: dict[tuple[str, int, Q], threading.Lock] = {}


def sweep(system: System, only: Q = EVERY_ROW) -> None:
    """Settle everything that is due, taking the games in turns."""
    while _has_overdue(system, timezone.now()):
        due = due_rows(system, timezone.now()).filter(only)
        game_ids = list(due.values_list("game_id", flat=True).distinct())
        for _round in range(ROUNDS_A_LOOK):
            game_ids = [one for one in game_ids if _settle_unless_begun(system, one, only) == BATCH_SIZE]
            if not game_ids:
                return
            _let_others_in()


def sweep_game(game_id: int) -> None:
    for system in with_timers():
        while _settle_batch(system, game_id) == BATCH_SIZE:
            _let_others_in()


def claim_player_sweep(game_id: int) -> bool:
    """Whether a location update should sweep now. Throttled, because there are hundreds a second."""
    now = timezone.now()
    last = _last_player_sweep.get(game_id)
    if last and abs(now - last) < PLAYER_SWEEP_INTERVAL:
        return False
    _last_player_sweep[game_id] = now
    return True


def sweep_briefly(game_id: int, head_start: timedelta = timedelta(0)) -> None:
    """One batch of each system, of what has been due for longer than the head start."""
    for system in with_timers():
        before = timezone.now() - head_start
        if _has_overdue(system, before, game_id) and due_rows(system, before).filter(game=game_id).exists():
            _settle_unless_begun(system, game_id, EVERY_ROW)


def due_rows(system: System, now: datetime) -> QuerySet[Any]:
    running = Q(game__paused_at=None)
    if not system.rows.model.waits_for_resume:
        # In a paused game the calendar goes on, and timers stand where the pause found them.
        running |= Q(timer_at__lte=F("game__paused_at")) | Q(calendar_at__lte=now)
    # Once it is over, both stand.
    not_over = Q(game__ended_at=None) & ~is_past_its_end(now, "game__")
    return system.rows.filter(running, not_over, due_at__lte=now).order_by()


@contextmanager
def keeping_time_left(lock: Lock) -> Iterator[None]:
    """Around the lifting of a pause or an end. If the other still holds, timers go on standing."""
    since = lock.timer_now
    yield
    until = lock.timer_now
    move_timers(lock, until - since)
    for system in with_timers():
        system.rows.model.after_standstill(lock.game, since, until)


def move_timers(lock: Lock, shift: timedelta) -> None:
    """Move every running timer of the game, and no calendar time."""
    lock.game.timers_moved_seconds += shift.total_seconds()
    lock.game.save(update_fields=["timers_moved_seconds"])
    lock.game.players.exclude(attack_ready_at=None).update(attack_ready_at=F("attack_ready_at") + shift)
    for system in with_timers():
        rows = system.rows.filter(game=lock.game)
        for name, running in rows.model.running_timers.items():
            rows.filter(running, **{f"{name}__isnull": False}).update(**{name: F(name) + shift})
        # In two statements, because SQLite adds times in Python, once for each mention.
        timed = rows.exclude(timer_at=None)
        timed.update(timer_at=F("timer_at") + shift)
        timed.update(due_at=Least("timer_at", Coalesce("calendar_at", "timer_at")))
    timers_moved.send(lock, shift)


def _let_others_in() -> None:
    """PostgreSQL queues those who wait for the lock. SQLite's poll, and would never find it free."""
    if connection.vendor == "sqlite":
        time.sleep(GAP_SECONDS)


def _has_overdue(system: System, now: datetime, game_id: int | None = None) -> bool:
    """Reads one end of an index. For `due_rows`, PostgreSQL reads a whole table that it has not analysed."""
    model = system.rows.model
    return any(first <= now for first in (_first_due_in(model, game_id) if game_id else _first_due(model)))


@compiled
def _first_due(model: type[Timed]) -> QuerySet[Timed, Any]:
    return _deadlines(model)[:1]


@compiled
def _first_due_in(model: type[Timed], game_id: int) -> QuerySet[Timed, Any]:
    return _deadlines(model).filter(game_id=game_id)[:1]


def _deadlines(model: type[Timed]) -> QuerySet[Timed, Any]:
    timed = model._default_manager.filter(due_at__isnull=False)
    return timed.order_by("due_at").values_list("due_at", flat=True)


def only_if_due(settle: Callable[[Lock, Row], None]) -> Callable[[Lock, Row], None]:
    """For actions to call first, so that a late tick never allows or refuses anything wrongly.

    What it settles outlives a refusal.
    """

    def settle_again(lock: Lock, model: type[Row], pk: Any) -> None:
        for row in model._default_manager.filter(pk=pk):
            settle_if_due(lock, row)

    def settle_if_due(lock: Lock, row: Row) -> None:
        if row.due_at and row.due_at <= lock.now and not row.is_held_up(lock.game, lock.now):
            lock.if_refused(partial(settle_again, lock, type(row), row.pk))
            # It was due anyway, so undoing the GM's change must not have it happen again.
            with lock.savepoint(by=""), journal.told_to(None):
                settle(lock, row)

    return settle_if_due


def _settle_unless_begun(system: System, game_id: int, only: Q) -> int:
    """A tick that joined another would put one more batch ahead of a pickup, or wait behind an import."""
    running = _running_sweeps.setdefault((system.subject, game_id, only), threading.Lock())
    if not running.acquire(blocking=False):
        return 0
    try:
        return _settle_batch(system, game_id, only)
    finally:
        running.release()


def _settle_batch(system: System, game_id: int, only: Q = EVERY_ROW) -> int:
    try:
        with journal.told_to(None), locked(game_id) as lock:
            due = due_rows(system, lock.now).filter(only, game_id=game_id)
            batch = due.order_by("due_at").prefetch_related(*system.related)[:BATCH_SIZE]
            rows = list(batch)
            if not _settle_together(system, lock, rows):
                until = time.monotonic() + BATCH_SECONDS
                for row in batch.all() if system.advance else rows:
                    _settle_or_postpone(system, lock, row)
                    # Counted as a full batch, so that the caller comes back for the rest.
                    if len(rows) == BATCH_SIZE and time.monotonic() > until:
                        break
            return len(rows)
    except Game.DoesNotExist:
        return 0


def _settle_together(system: System, lock: Lock, rows: list[Any]) -> bool:
    """False if the rows must be taken one by one, which also finds any that fails."""
    if system.advance is None:
        return False
    try:
        with lock.savepoint(), bulk.saving_changes(rows):
            bulk.insert_all([made for row in rows if (made := system.advance(lock, row))])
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
        system.rows.filter(pk=row.pk).update(due_at=lock.now + RETRY_AFTER)
