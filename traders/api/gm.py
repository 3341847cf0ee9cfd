from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.utils import timezone
from ninja import Query, Router, Status
from pydantic import Field
from typing_extensions import TypedDict

from traders.actions import editing
from traders.models import Stock, Trader, traders_of, with_stock
from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest
from world.api.errors import named_in_body
from world.api.schemas import Body, Latitude, Longitude, Page, Paging, TeamIds, Text, Whole, omitted
from world.engine.flaws import Flaw, find_flaws, sentences
from world.models import Game, Item

router = Router(tags=["Traders"])


class StockBody(Body):
    item_id: UUID
    price: Whole
    count: Whole | None = Field(default=None, description="A full shelf. Without it, it never runs out.")
    restock_minutes: Whole | None = Field(default=None, description="From the first sale to a full shelf.")


class TraderChange(Body):
    name: Text = omitted()
    latitude: Latitude = omitted()
    longitude: Longitude = omitted()
    buy_percent: Whole = omitted()
    stock: Annotated[list[StockBody], Field(max_length=editing.MOST_LINES)] = omitted()
    team_ids: TeamIds = omitted()


class NewTrader(TraderChange):
    name: Text
    latitude: Latitude
    longitude: Longitude


class StockOut(TypedDict):
    itemId: UUID
    price: int
    count: int | None
    restockMinutes: int | None
    left: int | None
    restocksAt: datetime | None


class TraderOut(TypedDict):
    id: UUID
    name: str
    latitude: float
    longitude: float
    buyPercent: int
    stock: list[StockOut]
    teamIds: list[str]
    warnings: list[str]


def _show_line(line: Stock, timer_now: datetime) -> StockOut:
    return {
        "itemId": line.item_id,
        "price": line.price,
        "count": line.count,
        "restockMinutes": line.restock_minutes,
        "left": line.left_at(timer_now),
        "restocksAt": None if line.is_restocked_by(timer_now) else line.restocks_at,
    }


def _show(game: Game, trader: Trader, flaws: Sequence[Flaw]) -> TraderOut:
    timer_now = game.timer_clock(timezone.now())
    return {
        "id": trader.pk,
        "name": trader.name,
        "latitude": trader.latitude,
        "longitude": trader.longitude,
        "buyPercent": trader.buy_percent,
        "stock": [_show_line(line, timer_now) for line in trader.stock.all()],
        "teamIds": trader.team_ids,
        "warnings": sentences(flaws, trader),
    }


def _show_one(game: Game, trader_id: UUID) -> TraderOut:
    return _show(game, with_stock(traders_of(game)).get(pk=trader_id), find_flaws(game))


def _values(game: Game, body: TraderChange) -> dict[str, Any]:
    values = body.given()
    if "stock" in values:
        values["stock"] = [
            line.model_dump(exclude={"item_id"})
            | {"item": named_in_body(Item, game, "stock", pk=line.item_id)}
            for line in body.stock
        ]
    return values


@router.get("traders", response=Page[TraderOut])
@needs(LOOK)
def list_traders(request: GmRequest, paging: Query[Paging]) -> Page[TraderOut]:
    game = request.auth.game
    traders = traders_of(game).prefetch_related("stock")
    flaws = find_flaws(game)
    return paging.page(traders, lambda trader: _show(game, trader, flaws))


@router.post("traders", response={201: TraderOut})
def create_trader(request: GmRequest, body: NewTrader) -> Status[TraderOut]:
    """`warnings` names each way to make money for ever with this trader."""
    game = request.auth.game
    trader = editing.create_trader(game=game, by=request.auth.name, **_values(game, body))
    return Status(201, _show_one(game, trader.pk))


@router.get("traders/{uuid:trader_id}", response=TraderOut)
@needs(LOOK)
def get_trader(request: GmRequest, trader_id: UUID) -> TraderOut:
    return _show_one(request.auth.game, trader_id)


@router.patch("traders/{uuid:trader_id}", response=TraderOut)
@needs(RUN, only=("latitude", "longitude"))
def update_trader(request: GmRequest, trader_id: UUID, body: TraderChange) -> TraderOut:
    """`stock` replaces the list. A line keeps what is left of it unless its `count` changes."""
    game = request.auth.game
    trader = traders_of(game).get(pk=trader_id)
    editing.update_trader(trader=trader, by=request.auth.name, **_values(game, body))
    return _show_one(game, trader_id)


@router.post("traders/{uuid:trader_id}/restock", response=TraderOut)
@needs(RUN)
def restock_trader(request: GmRequest, trader_id: UUID) -> TraderOut:
    """Fills every shelf now."""
    editing.restock_now(trader=traders_of(request.auth.game).get(pk=trader_id), by=request.auth.name)
    return _show_one(request.auth.game, trader_id)


@router.delete("traders/{uuid:trader_id}", response={204: None})
def delete_trader(request: GmRequest, trader_id: UUID) -> Status[None]:
    editing.delete_trader(trader=traders_of(request.auth.game).get(pk=trader_id), by=request.auth.name)
    return Status(204, None)
