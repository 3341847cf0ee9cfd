from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from world.actions.editing import current
from world.lock import Lock, locked
from world.models import Player
from world.refusals import Code, Refusal


@contextmanager
def turn_of(player: Player) -> Iterator[tuple[Lock, Player]]:
    """The game's lock and the player's present row, for something that the player does.

    A `Refusal` commits what came before it, such as a settled timer or a released claim,
    so an action must check everything before it writes anything else.
    """
    refusal = None
    with locked(player.game_id, by=player.name) as lock:
        try:
            yield lock, current(lock, player)
        except Refusal as raised:
            refusal = raised
    if refusal:
        raise refusal


def require_running(lock: Lock) -> None:
    if lock.game.paused_at:
        raise Refusal(Code.PAUSED, _("The game is paused."))
