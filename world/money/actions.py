from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.utils.translation import gettext as _

from world.actions.editing import current
from world.actions.money import REASON_LENGTH, book, book_all, ledger_line
from world.db import bulk
from world.engine.lock import Lock, locked
from world.models import Player
from world.models.games import MONEY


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
        bulk.insert_all([ledger_line(lock, player, amount, "start") for player in players])


def follow_starting_money(lock: Lock, changed: set[str]) -> None:
    """Everyone gets or gives back the difference to what they started with, as far as they still have it."""
    if "starting_money" not in changed:
        return
    started = dict(lock.game.ledger.filter(source="start").values_list("player_id").annotate(Sum("amount")))
    purses = lock.game.players.order_by().values_list("pk", "name", "money")
    wanted = lock.game.starting_money
    book_all(lock, ((pk, name, money, wanted - started.get(pk, 0)) for pk, name, money in purses), "start")


def undo_earnings(lock: Lock) -> None:
    """Leaves everyone their starting money and what GMs gave. The ledger keeps its lines."""
    given = lock.game.ledger.filter(source__in=["start", "gm"])
    kept = dict(given.values_list("player_id").annotate(Sum("amount")))
    purses = lock.game.players.order_by().values_list("pk", "name", "money")
    book_all(lock, ((pk, name, money, kept.get(pk, 0) - money) for pk, name, money in purses), "reset")
