from datetime import timedelta
from typing import Annotated
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils import timezone
from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from traders.actions import dealing
from traders.api import tickets
from traders.api.offers import OffersOut, show_offers
from traders.api.player import BalanceOut, BasketBody
from traders.models import Trader
from traders.models.deals import Deal
from traders.snapshot import RIGHT, DealTerms, terms_of
from world.access.roles import needs
from world.api.auth import GameMaster, GmRequest, PlayerRequest
from world.api.badges import ShownBadge
from world.api.errors import named_in_body
from world.api.schemas import DONE, Body, Done, Text
from world.engine.refusals import AccessEnded, Code, Refusal
from world.models import Player
from world.models.games import MONEY
from world.sessions.guessing import GuessLimit
from world.templatetags.refusals import refusal_label

gm_router, player_router = Router(tags=["Traders"]), Router(tags=["Traders"])

# A card's code spends money.
WRONG_CARDS = GuessLimit("counter", misses=20, window=timedelta(minutes=5))
# The other refusals speak to the player, as in "Your bag is full".
WORDED_FOR_ANYONE = (Code.NOT_AVAILABLE, Code.PAUSED, Code.GAME_OVER)


class CounterScan(ShownBadge):
    trader_id: UUID


class TicketBody(Body):
    ticket: Text


class DealBody(BasketBody, TicketBody):
    # A mistyped `total` must not pass for the list price.
    model_config = Body.model_config

    total: Annotated[int, Field(strict=True, ge=-MONEY[1], le=MONEY[1])] | None = Field(
        default=None, description="What the player pays; below zero, is paid. Without it, the list price."
    )


class CustomerOut(TypedDict):
    ticket: str
    byCard: bool
    playerId: UUID
    playerName: str
    offers: OffersOut


class DealOut(DealTerms):
    state: str
    listTotal: int
    secondsLeft: float
    # Why it failed.
    problem: str | None
    # The player's balance now.
    money: int


def _show_customer(master: GameMaster, signed: str) -> CustomerOut:
    player, trader_id, deal_id = tickets.read(master, signed)
    return {
        "ticket": signed,
        "byCard": deal_id is not None,
        "playerId": player.pk,
        "playerName": player.name,
        "offers": show_offers(player, dealing.serving(player, trader_id)),
    }


def _show_deal(master: GameMaster, deal_id: UUID) -> DealOut:
    deal = Deal.objects.select_related("player", "game").get(game=master.game, pk=deal_id)
    left = max(0, (deal.lapses_at - deal.game.timer_clock(timezone.now())).total_seconds())
    is_open = deal.state == Deal.State.OPEN
    return {
        **terms_of(deal),
        "state": Deal.State.LAPSED if is_open and not left else deal.state,
        "listTotal": deal.list_total,
        "secondsLeft": left if is_open else 0,
        "problem": refusal_label(deal.refusal) or None,
        "money": deal.player.money,
    }


def _for_the_trader(refusal: Refusal, player: Player) -> Refusal:
    if refusal.code in WORDED_FOR_ANYONE:
        return Refusal(refusal.code, refusal.message)
    return Refusal(refusal.code, f"{player.name}: {refusal_label(refusal.code)}")


@gm_router.post("counter/scan", response=CustomerOut)
@needs(RIGHT)
def scan_customer(request: GmRequest, body: CounterScan) -> CustomerOut:
    """Whose badge or card this is, with their bag and balance. The ticket is the caller's, for 15 minutes."""
    master = request.auth
    trader = named_in_body(Trader, master.game, "trader_id", pk=body.trader_id)
    WRONG_CARDS.check(master.credential)
    try:
        player, by_card = body.recognise(master.game)
    except ValidationError:
        if not body.photo:
            WRONG_CARDS.count_miss(master.credential)
        raise
    return _show_customer(master, tickets.issue(master, player, trader.pk, by_card=by_card))


@gm_router.post("counter/look", response=CustomerOut)
@needs(RIGHT)
def look_at_customer(request: GmRequest, body: TicketBody) -> CustomerOut:
    """The same again, as it is now."""
    return _show_customer(request.auth, body.ticket)


@gm_router.post("counter/deals", response=DealOut)
@needs(RIGHT)
def make_deal(request: GmRequest, body: DealBody) -> DealOut:
    """After a badge it is `open` until the player answers. After a card it is `done`, once for each scan."""
    master = request.auth
    player, trader_id, deal_id = tickets.read(master, body.ticket)
    basket, total, by = body.basket, body.total, master.name
    try:
        if deal_id:
            deal = dealing.deal_by_card(
                player=player, trader_id=trader_id, basket=basket, total=total, deal_id=deal_id, by=by
            )
        else:
            deal = dealing.offer(player=player, trader_id=trader_id, basket=basket, total=total, by=by)
    except AccessEnded:
        raise tickets.scan_again() from None
    except Refusal as refusal:
        raise _for_the_trader(refusal, player) from None
    return _show_deal(master, deal.pk)


@gm_router.get("counter/deals/{uuid:deal_id}", response=DealOut)
@needs(RIGHT)
def get_deal(request: GmRequest, deal_id: UUID) -> DealOut:
    """`state` is `open`, `done`, `declined`, `withdrawn`, `lapsed` or `failed`."""
    return _show_deal(request.auth, deal_id)


@gm_router.post("counter/deals/{uuid:deal_id}/withdraw", response=DealOut)
@needs(RIGHT)
def withdraw_deal(request: GmRequest, deal_id: UUID) -> DealOut:
    """If the player was quicker, the answer's state is `done`."""
    dealing.withdraw(deal=Deal.objects.get(game=request.auth.game, pk=deal_id), by=request.auth.name)
    return _show_deal(request.auth, deal_id)


@player_router.post("deals/{uuid:deal_id}/confirm", response=BalanceOut)
def confirm_deal(request: PlayerRequest, deal_id: UUID) -> BalanceOut:
    """Of the snapshot's `player.offer`. A changed offer has another id."""
    return {"money": dealing.confirm(player=request.auth, deal_id=deal_id)}


@player_router.post("deals/{uuid:deal_id}/decline", response=Done)
def decline_deal(request: PlayerRequest, deal_id: UUID) -> Done:
    dealing.decline(player=request.auth, deal_id=deal_id)
    return DONE
