from collections import Counter
from typing import Annotated
from uuid import UUID

from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from traders.actions import delivering, trading
from traders.actions.trading import MOST_IN_A_BASKET, Basket
from traders.actions.visiting import trader_for
from traders.api.offers import OffersOut, show_offers
from world.api.auth import PlayerRequest
from world.api.schemas import FixBody, PlayerBody
from world.db.reading import one_moment
from world.models import Player

router = Router(tags=["Traders"])


class Purchase(PlayerBody):
    item_id: UUID
    count: Annotated[int, Field(strict=True, ge=1, le=MOST_IN_A_BASKET)] = 1


class BasketBody(PlayerBody):
    sell: Annotated[list[UUID], Field(max_length=MOST_IN_A_BASKET)] = []
    buy: Annotated[list[Purchase], Field(max_length=MOST_IN_A_BASKET)] = []

    @property
    def basket(self) -> Basket:
        counts: Counter[UUID] = Counter()
        for purchase in self.buy:
            counts[purchase.item_id] += purchase.count
        return Basket(self.sell, counts)


class TradeBody(BasketBody, FixBody):
    expected_balance: Annotated[int, Field(strict=True)] | None = Field(
        default=None, description="The balance that the player expects after the trade."
    )


class DeliveryBody(FixBody):
    quest_id: UUID | None = None


class BalanceOut(TypedDict):
    money: int


class TakenOut(TypedDict):
    itemId: UUID
    name: str
    count: int


class DeliveredOut(TypedDict):
    delivered: list[TakenOut]


@router.get("traders/{uuid:trader_id}", response=OffersOut)
def offers(request: PlayerRequest, trader_id: UUID) -> OffersOut:
    """From any distance. `buys` is what the trader pays for each thing in the caller's bag."""
    with one_moment():
        player = Player.objects.get(pk=request.auth.pk)
        return show_offers(player, trader_for(player, trader_id))


@router.post("traders/{uuid:trader_id}/trade", response=BalanceOut)
def trade(request: PlayerRequest, trader_id: UUID, body: TradeBody) -> BalanceOut:
    """The whole basket, or none of it. What is sold pays and makes room for what is bought."""
    money = trading.trade(
        player=request.auth,
        trader_id=trader_id,
        basket=body.basket,
        fix=body.fix,
        expected_balance=body.expected_balance,
    )
    return {"money": money}


@router.post("traders/{uuid:trader_id}/deliver", response=DeliveredOut)
def deliver(request: PlayerRequest, trader_id: UUID, body: DeliveryBody) -> DeliveredOut:
    """Hands in, unpaid, what the caller's quests want here, or what that one quest wants."""
    taken = delivering.deliver(player=request.auth, trader_id=trader_id, fix=body.fix, quest_id=body.quest_id)
    return {
        "delivered": [{"itemId": one.pk, "name": one.name, "count": count} for one, count in taken.items()]
    }
