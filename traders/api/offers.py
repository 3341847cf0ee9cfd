"""What a trader offers one player."""

from collections import Counter
from datetime import datetime
from uuid import UUID

from django.utils import timezone
from typing_extensions import TypedDict

from traders.actions.delivering import orders_for
from traders.models import Stock, Trader
from traders.rules import REACH_METERS
from world.models import BagEntry, Item, Player
from world.models.items import Gear


class ItemOut(Gear):
    itemId: UUID
    name: str
    rarity: str
    pictureUrl: str | None
    resistPercent: int
    heals: int


class OfferOut(ItemOut):
    price: int
    # How many are left. Null for what never runs out.
    count: int | None
    restocksInSeconds: float | None


class BidOut(ItemOut):
    entryId: UUID
    slot: int | None
    price: int
    # Then it is no delivery to this trader.
    boughtHere: bool


class DeliveryOut(TypedDict):
    questId: UUID
    questTitle: str
    itemId: UUID
    name: str
    missing: int
    carried: int


class OffersOut(TypedDict):
    id: UUID
    name: str
    latitude: float
    longitude: float
    reachMeters: int
    buyPercent: int
    money: int
    freeSlots: int
    stock: list[OfferOut]
    buys: list[BidOut]
    deliveries: list[DeliveryOut]


def show_offers(player: Player, trader: Trader) -> OffersOut:
    game = trader.game
    timer_now = game.timer_clock(timezone.now())
    bag = list(player.bag.exclude(slot=None).select_related("item").order_by("slot"))
    carried = Counter(entry.item_id for entry in bag if trader.takes(entry))
    return {
        "id": trader.pk,
        "name": trader.name,
        "latitude": trader.latitude,
        "longitude": trader.longitude,
        "reachMeters": REACH_METERS,
        "buyPercent": trader.buy_percent,
        "money": player.money,
        # Below zero in a bag that a GM has shrunk.
        "freeSlots": game.inventory_slots - len(bag),
        "stock": [_offer(line, timer_now) for line in trader.stock.select_related("item")],
        "buys": [_bid(trader, entry) for entry in bag],
        "deliveries": [
            {
                "questId": order.step.quest.pk,
                "questTitle": order.step.quest.title,
                "itemId": order.item.pk,
                "name": order.item.name,
                "missing": order.missing,
                "carried": carried[order.item.pk],
            }
            for order in orders_for(player, trader)
        ],
    }


def _item(item: Item) -> ItemOut:
    return {
        **item.gear,
        "itemId": item.pk,
        "name": item.name,
        "rarity": item.rarity,
        "pictureUrl": item.picture_url,
        "resistPercent": item.resist_percent,
        "heals": item.heals,
    }


def _offer(line: Stock, timer_now: datetime) -> OfferOut:
    wait = (line.restocks_at - timer_now).total_seconds() if line.restocks_at else 0
    return {
        **_item(line.item),
        "price": line.price,
        "count": line.left_at(timer_now),
        "restocksInSeconds": wait if wait > 0 else None,
    }


def _bid(trader: Trader, entry: BagEntry) -> BidOut:
    return {
        **_item(entry.item),
        "entryId": entry.pk,
        "slot": entry.slot,
        "price": trader.pays_for(entry.item),
        "boughtHere": not trader.takes(entry),
    }
