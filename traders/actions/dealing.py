"""A person plays a trader. The player confirms the offer on their PDA, or their card stands for them."""

from collections import Counter
from contextlib import suppress
from copy import copy
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from traders.actions.trading import TRADE, Basket, Quote, exchange
from traders.models import Trader
from traders.models.deals import Deal
from world.actions.playing import GATE, attempt_by, turn_of
from world.db.compiled import compiled
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.engine.timers import only_if_due
from world.models import Player

OFFER_LASTS = timedelta(minutes=2)
BY_CARD = gettext_noop("A trader has made a deal with your card.")


class _OnlyTried(Exception):
    """Undoes an exchange that went through."""


def settle(lock: Lock, deal: Deal) -> None:
    if deal.state == Deal.State.OPEN and deal.lapses_at <= lock.timer_now:
        _close(lock, deal, Deal.State.LAPSED)
    else:
        deal.set_deadlines(timer=deal.lapses_at if deal.state == Deal.State.OPEN else None)
        deal.save()


def offer(*, player: Player, trader_id: UUID, basket: Basket, total: int | None, by: str) -> Deal:
    """It takes the place of the player's open offer. Nothing is set aside for it."""
    with turn_of(player) as (lock, player), lock.savepoint(by=by):
        trader = serving(player, trader_id)
        with suppress(_OnlyTried), lock.savepoint():
            quote = exchange(lock, copy(player), trader, basket, agreed_total=total)
            raise _OnlyTried
        deal = _draw_up(lock, player, trader, basket, quote, total)
        for earlier in _open_for(player.pk):
            only_if_due(settle)(lock, earlier)
            if earlier.state == Deal.State.OPEN and _terms(earlier) == _terms(deal):
                return earlier
        withdraw_open(lock, player)
        settle(lock, deal)
        lock.emit("deal.offered", deal, player=player, total=deal.total)
    return deal


def deal_by_card(
    *, player: Player, trader_id: UUID, basket: Basket, total: int | None, deal_id: UUID, by: str
) -> Deal:
    """One showing of the card is one `deal_id`, and pays for one deal."""
    # Before the gate: a deal that was made stays made, also in a pause that has begun since.
    with turn_of(player, despite=GATE):
        if made := Deal.objects.filter(pk=deal_id).first():
            if (made.sell, made.buy) == _stored(basket) and made.total == _agreed(total, made.list_total):
                return made
            raise Refusal(Code.NOT_AVAILABLE, _("A deal was already made. For another, scan the card again."))
        with attempt_by(player, TRADE) as (lock, player, _attempt), lock.savepoint(by=by):
            trader = serving(player, trader_id)
            withdraw_open(lock, player)
            quote = exchange(lock, player, trader, basket, agreed_total=total)
            deal = _draw_up(lock, player, trader, basket, quote, total)
            deal.pk = deal_id
            _close(lock, deal, Deal.State.DONE, by_card=True, notice=BY_CARD)
    return deal


def confirm(*, player: Player, deal_id: UUID) -> int:
    """Answers the balance. Confirming again changes nothing."""
    with turn_of(player, despite=GATE) as (lock, player):
        deal = Deal.objects.get(player=player, pk=deal_id)
        if deal.state == Deal.State.DONE:
            return player.money
        with attempt_by(player, TRADE) as (lock, player, _attempt):
            if deal.state != Deal.State.OPEN or deal.lapses_at <= lock.timer_now:
                raise Refusal(Code.NOT_AVAILABLE, _("That offer no longer stands."))
            _carry_out(lock, player, deal)
    return player.money


def decline(*, player: Player, deal_id: UUID) -> Deal:
    with turn_of(player, despite=GATE) as (lock, player):
        deal = Deal.objects.get(player=player, pk=deal_id)
        if deal.state == Deal.State.DONE:
            raise Refusal(Code.NOT_AVAILABLE, _("You have already confirmed that deal."))
        return _end_if_open(lock, deal.pk, Deal.State.DECLINED)


def withdraw(*, deal: Deal, by: str) -> Deal:
    """The answer's state says whether the player was quicker."""
    with locked(deal.game_id, by=by) as lock:
        return _end_if_open(lock, deal.pk, Deal.State.WITHDRAWN)


def withdraw_open(lock: Lock, player: Player) -> None:
    for deal in _open_for(player.pk):
        _close(lock, deal, Deal.State.WITHDRAWN)


def serving(player: Player, trader_id: UUID | None) -> Trader:
    trader = Trader.objects.filter(game_id=player.game_id, pk=trader_id).first() if trader_id else None
    if trader is None:
        raise Refusal(Code.NOT_AVAILABLE, _("That trader is gone."))
    if not trader.is_for(player.team_id):
        words = {"trader": trader, "player": player.name}
        raise Refusal(Code.NOT_AVAILABLE, _("%(trader)s does not trade with the team of %(player)s.") % words)
    return trader


def _carry_out(lock: Lock, player: Player, deal: Deal) -> None:
    basket = Basket([UUID(one) for one in deal.sell], {UUID(one): n for one, n in deal.buy.items()})
    try:
        with lock.savepoint(by=deal.played_by):
            quote = exchange(lock, player, serving(player, deal.trader_id), basket, agreed_total=deal.total)
            deal.list_total = quote.total
            _close(lock, deal, Deal.State.DONE)
    except Refusal as refusal:
        # So that the trader hears why, and does not wait.
        lock.if_refused(partial(_end_if_open, lock, deal.pk, Deal.State.FAILED, refusal.code))
        raise


def _draw_up(
    lock: Lock, player: Player, trader: Trader, basket: Basket, quote: Quote, total: int | None
) -> Deal:
    sell, buy = _stored(basket)
    given = Counter(entry.item for entry in quote.sold)
    return Deal(
        game=lock.game,
        player=player,
        trader=trader,
        trader_name=trader.name,
        played_by=lock.by[:200],
        sell=sell,
        buy=buy,
        gives=[{"name": item.name, "count": count} for item, count in given.items()],
        gets=[{"name": line.item.name, "count": count} for line, count in quote.bought.items()],
        total=_agreed(total, quote.total),
        list_total=quote.total,
        lapses_at=lock.timer_now + OFFER_LASTS,
    )


def _agreed(total: int | None, list_total: int) -> int:
    return list_total if total is None else total


def _stored(basket: Basket) -> tuple[list[str], dict[str, int]]:
    return sorted(map(str, basket.sell)), {str(item): count for item, count in basket.buy.items()}


def _terms(deal: Deal) -> tuple[object, ...]:
    return deal.trader_id, deal.played_by, deal.sell, deal.buy, deal.total


@compiled
def _open_for(player_id: UUID) -> QuerySet[Deal]:
    return Deal.objects.filter(player_id=player_id, state=Deal.State.OPEN)


def _end_if_open(lock: Lock, deal_id: UUID, state: Deal.State, refusal: str = "") -> Deal:
    deal = Deal.objects.get(pk=deal_id)
    if deal.state == Deal.State.OPEN:
        deal.refusal = refusal
        _close(lock, deal, state)
    return deal


def _close(lock: Lock, deal: Deal, state: Deal.State, **facts: Any) -> None:
    deal.state = state
    deal.set_deadlines(timer=None)
    deal.save()
    haggled = deal.list_total - deal.total
    lock.emit(f"deal.{state}", deal, player=deal.player, total=deal.total, haggled=haggled, **facts)
