"""Nobody trades in a rehearsal. It only asks whether a delivery's trader and item can be had."""

import math

from traders.actions.delivering import DELIVER
from traders.models import Stock, Trader, traders_of, with_stock
from world.rehearsal.part import Goods, Part
from world.rehearsal.script import Script

Traders = dict[str, Trader]


def _read(script: Script) -> Traders:
    return {str(trader.pk): trader for trader in with_stock(traders_of(script.game))}


def _serves(script: Script, trader: Trader) -> bool:
    can_be_met = script.can_walk_to(trader.place, script.game.pickup_radius_meters)
    return can_be_met and not script.usable_span(trader).is_empty


def _takers(script: Script, traders: Traders, target_ids: tuple[str, ...]) -> float:
    trader = traders.get(target_ids[1])
    return math.inf if trader and _serves(script, trader) else 0


def _goods(script: Script, traders: Traders, target_ids: tuple[str, ...]) -> Goods:
    """What a trader sold is no delivery to that trader."""
    item_id, taker_id = target_ids
    others = [one for key, one in traders.items() if key != taker_id and _serves(script, one)]
    shelves = [stock for one in others for stock in one.stock.all() if str(stock.item_id) == item_id]
    return Goods(item_id, sum(_most_sold(script, stock) for stock in shelves))


def _most_sold(script: Script, stock: Stock) -> float:
    if stock.count is None:
        return math.inf
    return stock.count * (1 + script.seconds // (stock.restock_minutes * 60) if stock.restock_minutes else 1)


PART = Part(read=_read, capacities={DELIVER: _takers}, goods={DELIVER: _goods})
