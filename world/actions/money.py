"""The only code that changes a balance."""

from django.utils.translation import gettext as _

from world.db import bulk
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.models import LedgerLine, Player


def book(lock: Lock, player: Player, amount: int, source: str, reason: str = "") -> None:
    """For a player who was read under the lock. The caller's event must name them, or their PDA lags."""
    if not amount:
        return
    if player.money + amount < 0:
        raise Refusal(Code.NOT_ENOUGH_MONEY, _("There is not enough money."))
    player.money += amount
    player.save(update_fields=["money"])
    line = LedgerLine(
        game=lock.game,
        player_id=player.pk,
        player_name=player.name,
        at=lock.now,
        amount=amount,
        balance=player.money,
        source=source,
        reason=reason[:200],
        actor=lock.by,
    )
    bulk.insert_all([line])


def transfer(lock: Lock, giver: Player, taker: Player, amount: int, source: str) -> None:
    book(lock, giver, -amount, source, taker.name)
    book(lock, taker, amount, source, giver.name)
