"""The first claim to reach the server wins. One that says it was earlier is put before the GMs."""

from datetime import datetime
from functools import partial
from uuid import UUID

from django.utils.translation import gettext as _

from world.actions.signals import LostClaim, claim_lost
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.models import Player


def beaten(
    lock: Lock,
    player: Player,
    *,
    prize: str,
    label: str,
    winner: Player | None,
    won_at: datetime,
    entry_id: UUID | None,
    code: str = Code.NOT_AVAILABLE,
) -> Refusal:
    """The refusal to raise for what has been won. `won_at` is when the winner says that they did it."""
    if winner and winner.pk == player.pk:
        return Refusal(code, _("You already have this one."))
    if lock.happened_at and lock.happened_at < won_at:
        claim = LostClaim(prize, label[:200], lock.happened_at, winner, won_at, entry_id)
        lock.if_refused(partial(claim_lost.send, lock, player, claim))
    if winner is None:
        return Refusal(code, _("Someone else got it first."))
    return Refusal(code, _("%(name)s got it first.") % {"name": winner.name})
