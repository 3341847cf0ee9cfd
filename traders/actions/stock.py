"""How many a trader has left, and when more come."""

from datetime import timedelta

from traders.models import Stock
from world.actions.signals import Undone
from world.engine.lock import Lock
from world.engine.timers import only_if_due


def settle(lock: Lock, line: Stock) -> None:
    """Fills a new shelf, also in a clone. The first sale from a full one starts its timer."""
    if line._state.adding:
        line.save()
        fill(lock, line, "trader.stocked")
    elif line.is_restocked_by(lock.timer_now):
        fill(lock, line, "trader.restocked")
    if line.left != line.count and line.restock_minutes:
        line.restocks_at = line.restocks_at or lock.timer_now + timedelta(minutes=line.restock_minutes)
    else:
        line.restocks_at = None
    line.set_deadlines(timer=line.restocks_at)
    line.save()


settle_if_due = only_if_due(settle)


def fill(lock: Lock, line: Stock, event_kind: str) -> None:
    """Settle it afterwards."""
    line.left, line.restocks_at = line.count, None
    lock.emit(event_kind, line.trader, stock=line.pk, item=line.item.name, left=line.left)


def take(lock: Lock, line: Stock, count: int) -> None:
    if line.left is not None:
        line.left -= count
        settle(lock, line)


def restart(lock: Lock, line: Stock) -> None:
    fill(lock, line, "trader.stocked")
    settle(lock, line)


def follow_undo(lock: Lock, undone: Undone) -> None:
    """The history accounts for what is on each shelf."""
    for line in undone.rows(Stock, "trader", "item"):
        if line.pk in undone.reverted.get(Stock, ()):
            lock.emit("trader.stocked", line.trader, stock=line.pk, item=line.item.name, left=line.left)
