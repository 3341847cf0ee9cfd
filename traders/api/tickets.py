"""A ticket is the server's word that one of the crew was just shown a player's badge, or their card."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from django.core import signing
from django.utils.translation import gettext as _

from world.api.auth import GameMaster
from world.engine.refusals import Code, Refusal
from world.models import Player
from world.sessions import player_badges

LASTS = timedelta(minutes=15)


class Ticket(NamedTuple):
    player: Player
    trader_id: UUID
    # The id of the one deal that a card pays for. A badge pays for none.
    deal_id: UUID | None


def issue(master: GameMaster, player: Player, trader_id: UUID, *, by_card: bool) -> str:
    # The badge stands for the player, since a new card makes it void.
    held = [player_badges.badge_of(player), trader_id.hex, uuid4().hex if by_card else None]
    return signing.dumps(held, salt=_salt(master))


def read(master: GameMaster, ticket: str) -> Ticket:
    try:
        badge, trader_id, deal_id = signing.loads(ticket, salt=_salt(master), max_age=LASTS)
    except signing.BadSignature:
        raise scan_again() from None
    player = player_badges.identify(master.game.pk, badge)
    if player is None:
        raise scan_again()
    return Ticket(player, UUID(trader_id), UUID(deal_id) if deal_id else None)


def scan_again() -> Refusal:
    return Refusal(Code.NOT_AVAILABLE, _("That scan no longer counts. Scan the player again."))


def _salt(master: GameMaster) -> str:
    return f"counter {master.game.pk} {master.credential}"
