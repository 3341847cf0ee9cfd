"""The only code that changes a balance."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from world.db import bulk
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.models import LedgerLine, Player

# Far below what a phone's numbers hold exactly, also when a whole team's are added up.
MOST_MONEY = 1_000_000_000_000
REASON_LENGTH = 200


def book(
    lock: Lock, player: Player, amount: int, source: str, reason: str = "", *, between_players: bool = False
) -> None:
    """For a player who was read under the lock. The caller's event must name them, or their PDA lags."""
    if not amount:
        return
    if player.money + amount < 0:
        raise Refusal(Code.NOT_ENOUGH_MONEY, _("There is not enough money."))
    if player.money + amount > MOST_MONEY:
        raise Refusal(Code.NOT_AVAILABLE, _("That is more money than a player can hold."))
    if not player.money and not lock.game.ledger.exists():
        # An event about the game has every PDA's `hasMoney` read again.
        lock.emit("game.money_introduced", lock.game)
    player.money += amount
    player.save(update_fields=["money"])
    line = ledger_line(lock, player, amount, source, reason)
    line.between_players = between_players
    bulk.insert_all([line])


def transfer(lock: Lock, giver: Player, taker: Player, amount: int, source: str) -> None:
    book(lock, giver, -amount, source, taker.name, between_players=True)
    book(lock, taker, amount, source, giver.name, between_players=True)


def reward(lock: Lock, player: Player, amount: int, source: str, reason: str = "") -> None:
    """As much as fits, since a full purse must not undo the deed."""
    book(lock, player, min(amount, MOST_MONEY - player.money), source, reason)


def reward_all(lock: Lock, players: Sequence[Player], amount: int, source: str, reason: str = "") -> None:
    """As `reward` for each, in a few statements."""
    if amount and players and not lock.game.ledger.exists():
        lock.emit("game.money_introduced", lock.game)
    balances = book_all(lock, ((one.pk, one.name, one.money, amount) for one in players), source, reason)
    for player in players:
        player.money = balances.get(player.pk, player.money)


def book_all(
    lock: Lock, owed: Iterable[tuple[UUID, str, int, int]], source: str, reason: str = ""
) -> dict[UUID, int]:
    """Given ids, names, balances and amounts, books as much as each purse allows. Returns new balances."""
    balances, names, amounts = {}, [], []
    for player_id, name, money, wanted in owed:
        if amount := min(max(wanted, -money), MOST_MONEY - money):
            balances[player_id] = money + amount
            names.append(name)
            amounts.append(amount)
    bulk.set_column(Player, "money", balances)
    line = ledger_line(lock, Player(), 0, source, reason)
    bulk.insert_copies(
        line, player_id=list(balances), player_name=names, amount=amounts, balance=list(balances.values())
    )
    return balances


def ledger_line(lock: Lock, player: Player, amount: int, source: str, reason: str = "") -> LedgerLine:
    return LedgerLine(
        game_id=lock.game.pk,
        player_id=player.pk,
        player_name=player.name,
        at=lock.now,
        amount=amount,
        balance=player.money,
        source=source,
        reason=reason[:REASON_LENGTH],
        actor=lock.by,
    )
