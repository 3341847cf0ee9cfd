from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from world.db import bulk
from world.db.compiled import compiled, only
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.geo.fixes import Fix
from world.models import Attempt, Player


@contextmanager
def turn_of(player: Player) -> Iterator[tuple[Lock, Player]]:
    """The game's lock and the player's present row, for something that the player does.

    A `Refusal` commits what came before it, such as a settled timer or a released claim,
    so an action must check everything before it writes anything else.
    """
    refusal = None
    with locked(player.game_id, by=player.name) as lock:
        try:
            yield lock, only(Player, _in_game(player.pk, lock.game.pk))
        except Refusal as raised:
            refusal = raised
    if refusal:
        raise refusal


@contextmanager
def attempt_by(player: Player, action: str, fix: Fix | None = None) -> Iterator[tuple[Lock, Player, Attempt]]:
    """A turn whose outcome is kept, so that a GM can answer "why was I refused?"."""
    with turn_of(player) as (lock, player):
        attempt = Attempt(player=player, at=lock.now, action=action, accuracy=fix.accuracy if fix else None)
        try:
            require_running(lock)
            yield lock, player, attempt
        except Refusal as refusal:
            attempt.refusal, attempt.message = refusal.code, refusal.message[:300]
            bulk.insert_all([attempt])
            raise
        bulk.insert_all([attempt])


def require_running(lock: Lock) -> None:
    if lock.game.paused_at:
        raise Refusal(Code.PAUSED, _("The game is paused."))


@compiled
def _in_game(player_id: UUID, game_id: int) -> QuerySet[Player]:
    return Player.objects.filter(pk=player_id, game_id=game_id).order_by()
