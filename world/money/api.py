from datetime import datetime
from uuid import UUID

from ninja import Query, Router
from pydantic import Field
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Page, Paging, Text, Whole
from world.models import LedgerLine
from world.money import actions

gm_router = Router(tags=["Players"])


class Payment(Body):
    amount: Whole
    reason: Text = ""


class Balance(TypedDict):
    money: int


class LedgerPaging(Paging):
    player_id: UUID | None = Field(None, alias="playerId")


class LineOut(TypedDict):
    id: int
    at: datetime
    playerId: UUID
    playerName: str
    amount: int
    balance: int
    source: str
    reason: str
    by: str


def show_line(line: LedgerLine) -> LineOut:
    return {
        "id": line.pk,
        "at": line.at,
        "playerId": line.player_id,
        "playerName": line.player_name,
        "amount": line.amount,
        "balance": line.balance,
        "source": line.source,
        "reason": line.reason,
        "by": line.actor,
    }


@gm_router.post("players/{uuid:player_id}/money", response=Balance)
@needs(RUN)
def give_money(request: GmRequest, player_id: UUID, body: Payment) -> Balance:
    """A negative amount takes money away, but never more than the player has."""
    player = request.auth.game.players.get(pk=player_id)
    paid = actions.give_money(player=player, amount=body.amount, reason=body.reason, by=request.auth.name)
    return {"money": paid.money}


@gm_router.get("ledger", response=Page[LineOut])
@needs(LOOK)
def list_ledger(request: GmRequest, paging: Query[LedgerPaging]) -> Page[LineOut]:
    """Oldest first."""
    lines = request.auth.game.ledger.order_by("pk")
    return paging.page(lines.filter(player_id=paging.player_id) if paging.player_id else lines, show_line)
