"""What a GM does with traders."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from traders.actions import stock as shelves
from traders.models import DeliverTarget, Stock, Trader, traders_of
from world.actions.areas import require_allowed
from world.actions.editing import assign, current
from world.actions.quest_editing import target_changed
from world.engine.lock import Lock, locked
from world.models import Game

MOST_TRADERS = 100
MOST_LINES = 100

# The values of a `Stock`: `item` and `price`, and perhaps `count` and `restock_minutes`.
Line = Mapping[str, Any]


def create_trader(*, game: Game, by: str = "", stock: Sequence[Line] = (), **values: Any) -> Trader:
    with locked(game.pk, by=by) as lock:
        require_room(game, 1)
        if not traders_of(game).exists():
            lock.emit("traders.opened")
        trader = Trader(game=lock.game)
        assign(lock, trader, values)
        require_allowed(lock, trader.place)
        trader.save()
        lock.emit("trader.created", trader)
        _set_stock(lock, trader, stock)
    return trader


def update_trader(
    *, trader: Trader, by: str = "", stock: Sequence[Line] | None = None, **values: Any
) -> Trader:
    """`stock` is all that it sells from now on. What is left of a line changes only with its `count`."""
    with locked(trader.game_id, by=by) as lock:
        trader = current(lock, trader)
        changed = assign(lock, trader, values)
        if changed & {"latitude", "longitude"}:
            require_allowed(lock, trader.place)
        trader.save()
        if stock is not None and _set_stock(lock, trader, stock):
            changed.add("stock")
        if changed:
            lock.emit("trader.edited", trader, fields=sorted(changed))
        if "name" in changed:
            target_changed(lock, trader)
    return trader


def restock_now(*, trader: Trader, by: str = "") -> None:
    with locked(trader.game_id, by=by) as lock:
        for line in current(lock, trader).stock.select_related("item"):
            if line.left != line.count:
                shelves.fill(lock, line, "trader.restocked")
                shelves.settle(lock, line)


def delete_trader(*, trader: Trader, by: str = "") -> None:
    with locked(trader.game_id, by=by) as lock:
        trader = current(lock, trader)
        wanted = DeliverTarget.objects.filter(trader=trader)
        if titles := sorted(set(wanted.values_list("objective__quest__title", flat=True))):
            refused = _("These quests send players there: %(quests)s. Change or delete them first.")
            raise ValidationError(refused % {"quests": ", ".join(titles)})
        lock.emit("trader.deleted", trader)
        trader.delete()
        if not traders_of(lock.game).exists():
            lock.emit("traders.gone")


def require_room(game: Game, more: int) -> None:
    if traders_of(game).count() + more > MOST_TRADERS:
        raise ValidationError(_("A game can have at most %d traders.") % MOST_TRADERS)


def _set_stock(lock: Lock, trader: Trader, wanted: Sequence[Line]) -> bool:
    """Says whether anything changed."""
    if len(wanted) > MOST_LINES:
        raise ValidationError({"stock": _("A trader sells at most %d different things.") % MOST_LINES})
    for item, times in Counter(values["item"] for values in wanted).items():
        if times > 1:
            raise ValidationError({"stock": _("%(item)s is listed twice.") % {"item": item}})
    lines = {line.item_id: line for line in trader.stock.select_related("item")}
    changed = False
    for values in wanted:
        line = lines.pop(values["item"].pk, None) or Stock(game=lock.game, trader=trader)
        changed |= _set_line(lock, line, {"count": None, "restock_minutes": None, **values})
    trader.stock.filter(item__in=lines).delete()
    return changed or bool(lines)


def _set_line(lock: Lock, line: Stock, values: Line) -> bool:
    shelves.settle_if_due(lock, line)
    old_minutes = line.restock_minutes
    try:
        changed = assign(lock, line, values)
    except ValidationError as error:
        problems = [
            f"{values['item']}, {Stock._meta.get_field(name).verbose_name}: {' '.join(messages)}"  # type: ignore[union-attr]
            for name, messages in error.message_dict.items()
        ]
        raise ValidationError({"stock": problems}) from error
    if "count" in changed and not line._state.adding:
        shelves.fill(lock, line, "trader.stocked")
    if line.restocks_at and line.restock_minutes and old_minutes:
        line.restocks_at += timedelta(minutes=line.restock_minutes - old_minutes)
    if changed:
        shelves.settle(lock, line)
    return bool(changed)
