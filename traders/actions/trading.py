"""A basket changes hands: all of it, or none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from traders.actions import stock as shelves
from traders.actions.delivering import count_sales
from traders.actions.visiting import visit
from traders.models import Stock, Trader
from world.actions.inventory import deliver_waiting_rewards, put_in_bag, require_free_slot
from world.actions.money import book
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.geo.fixes import Fix
from world.models import BagEntry, Item, Player

TRADE = "trade"
PRICE_CHANGED = "PRICE_CHANGED"
SALE, PURCHASE, HAGGLING = "sale", "purchase", "haggling"
# Things sold, and things bought.
MOST_IN_A_BASKET = 100


class Basket(NamedTuple):
    # The ids of entries in the player's bag.
    sell: Sequence[UUID]
    # How many of each item, by its id.
    buy: Mapping[UUID, int]


class Quote(NamedTuple):
    """A basket at the trader's list prices."""

    sold: list[BagEntry]
    bought: dict[Stock, int]
    proceeds: int
    cost: int

    @property
    def total(self) -> int:
        """What the player pays. Below zero, they are paid."""
        return self.cost - self.proceeds


def trade(
    *, player: Player, trader_id: UUID, basket: Basket, fix: Fix, expected_balance: int | None = None
) -> int:
    """Answers the new balance."""
    with visit(player, trader_id, TRADE, fix) as (lock, player, trader):
        exchange(lock, player, trader, basket, expected_balance=expected_balance)
    return player.money


def quote(lock: Lock, player: Player, trader: Trader, basket: Basket) -> Quote:
    """Refuses what is not in the bag or on the shelf. Money and slots are not looked at."""
    if not (basket.sell or basket.buy):
        raise ValidationError(_("The basket is empty."))
    if len(set(basket.sell)) < len(basket.sell):
        raise ValidationError({"sell": _("One thing cannot be sold twice.")})
    sold = list(player.bag.filter(pk__in=basket.sell).exclude(slot=None).select_related("item"))
    if len(sold) < len(basket.sell):
        raise Refusal(Code.NOT_AVAILABLE, _("That is no longer in your bag."))
    lines = trader.stock.filter(item__in=basket.buy).select_related("item")
    bought = {line: basket.buy[line.item_id] for line in lines}
    if len(bought) < len(basket.buy):
        raise Refusal(Code.NOT_AVAILABLE, _("%(trader)s does not sell that.") % {"trader": trader})
    for line, count in bought.items():
        shelves.settle_if_due(lock, line)
        _require_in_stock(line, count)
    proceeds = sum(trader.pays_for(entry.item) for entry in sold)
    return Quote(sold, bought, proceeds, sum(line.price * count for line, count in bought.items()))


def exchange(
    lock: Lock,
    player: Player,
    trader: Trader,
    basket: Basket,
    *,
    agreed_total: int | None = None,
    expected_balance: int | None = None,
) -> Quote:
    """Within the player's turn, wherever they are. `agreed_total` stands in for the quote's `total`."""
    deal = quote(lock, player, trader, basket)
    total = deal.total if agreed_total is None else agreed_total
    _require_affordable(lock, player, deal, total, expected_balance)

    for entry in deal.sold:
        facts: dict[str, Any] = {
            "entry": entry.pk,
            "trader": trader.name,
            "price": trader.pays_for(entry.item),
        }
        lock.emit("bag.sold", entry.item, player=player, lost=True, **facts)
        entry.delete()
    for line, count in deal.bought.items():
        for _one in range(count):
            slot = require_free_slot(lock, player)
            entry = put_in_bag(lock, player, line.item, slot, found=False, sold_by=trader.pk)
            facts = {"entry": entry.pk, "trader": trader.name, "price": line.price}
            lock.emit("bag.bought", line.item, player=player, stock=line.pk, full=line.count, **facts)
        shelves.take(lock, line, count)
    _pay(lock, player, trader, deal, total)
    lock.emit("trader.traded", trader, player=player, total=total)

    # Only now, or a quest's reward could take a slot that the basket needs.
    deliver_waiting_rewards(lock, player)
    count_sales(lock, player, trader, (entry.item_id for entry in deal.sold if trader.takes(entry)))
    return deal


def _require_in_stock(line: Stock, count: int) -> None:
    words = {"item": line.item, "left": line.left}
    if line.left == 0:
        raise Refusal(Code.NOT_AVAILABLE, _("%(item)s is sold out.") % words)
    if line.left is not None and line.left < count:
        raise Refusal(Code.NOT_AVAILABLE, _("%(item)s: only %(left)d left.") % words)


def _require_affordable(lock: Lock, player: Player, deal: Quote, total: int, expected: int | None) -> None:
    if expected not in (None, player.money - total):
        raise Refusal(PRICE_CHANGED, _("A price or your balance has changed. Check the basket again."))
    if total > player.money:
        raise Refusal(Code.NOT_ENOUGH_MONEY, _("There is not enough money."))
    kept = player.bag.exclude(slot=None).count() - len(deal.sold)
    if deal.bought and kept + sum(deal.bought.values()) > lock.game.inventory_slots:
        raise Refusal(Code.INVENTORY_FULL, _("That does not fit in your bag. Sell something, or buy less."))


def _pay(lock: Lock, player: Player, trader: Trader, deal: Quote, total: int) -> None:
    sold = Counter(entry.item for entry in deal.sold)
    bought = {line.item: count for line, count in deal.bought.items()}
    bookings = [
        (deal.proceeds, SALE, f"{trader}: {_listed(sold)}"),
        (-deal.cost, PURCHASE, f"{trader}: {_listed(bought)}"),
        (deal.total - total, HAGGLING, trader.name),
    ]
    # Gains first, so that no line of the ledger dips below zero.
    for amount, source, reason in sorted(bookings, reverse=True):
        book(lock, player, amount, source, reason)


def _listed(counts: Mapping[Item, int]) -> str:
    return ", ".join(f"{count} × {item}" for item, count in counts.items())
