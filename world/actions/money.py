"""The only code that changes a balance."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.utils.translation import gettext as _

from world.actions.editing import current
from world.db import bulk
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.models import LedgerLine, Player
from world.models.games import MONEY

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
    line = _line(lock, player, amount, source, reason)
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
    balances = _book_all(lock, ((one.pk, one.name, one.money, amount) for one in players), source, reason)
    for player in players:
        player.money = balances.get(player.pk, player.money)


def give_money(*, player: Player, amount: int, reason: str = "", by: str = "") -> Player:
    """A negative amount takes it away."""
    if not 0 < abs(amount) <= MONEY[1]:
        text = _("Give a whole number other than 0, of at most %(most)s either way.")
        raise ValidationError({"amount": text % {"most": MONEY[1]}})
    if len(reason) > REASON_LENGTH:
        raise ValidationError({"reason": _("Use at most %(most)s characters.") % {"most": REASON_LENGTH}})
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        book(lock, player, amount, "gm", reason.strip())
        lock.emit("money.given" if amount > 0 else "money.taken", player, player=player, amount=amount)
    return player


def open_accounts(lock: Lock, players: list[Player]) -> None:
    """The starting money of new players, whom the caller then inserts."""
    if amount := lock.game.starting_money:
        for player in players:
            player.money = amount
        bulk.insert_all([_line(lock, player, amount, "start") for player in players])


def follow_starting_money(lock: Lock) -> None:
    """Everyone gets or gives back the difference to what they started with, as far as they still have it."""
    started = dict(lock.game.ledger.filter(source="start").values_list("player_id").annotate(Sum("amount")))
    purses = lock.game.players.order_by().values_list("pk", "name", "money")
    wanted = lock.game.starting_money
    _book_all(lock, ((pk, name, money, wanted - started.get(pk, 0)) for pk, name, money in purses), "start")


def undo_earnings(lock: Lock) -> None:
    """Leaves everyone their starting money and what GMs gave. The ledger keeps its lines."""
    given = lock.game.ledger.filter(source__in=["start", "gm"])
    kept = dict(given.values_list("player_id").annotate(Sum("amount")))
    purses = lock.game.players.order_by().values_list("pk", "name", "money")
    _book_all(lock, ((pk, name, money, kept.get(pk, 0) - money) for pk, name, money in purses), "reset")


def _book_all(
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
    line = _line(lock, Player(), 0, source, reason)
    bulk.insert_copies(
        line, player_id=list(balances), player_name=names, amount=amounts, balance=list(balances.values())
    )
    return balances


def _line(lock: Lock, player: Player, amount: int, source: str, reason: str = "") -> LedgerLine:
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
