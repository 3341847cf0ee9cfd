"""A player's turn, and the one gate that says whether they may act now."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from world.actions import ending
from world.db import bulk
from world.db.compiled import compiled, only
from world.engine.lock import Lock, refusable
from world.engine.refusals import AccessEnded, Code, Refusal
from world.geo.fixes import Fix
from world.models import Attempt, Player


def require_not_over(lock: Lock) -> None:
    if lock.game.over_since(lock.now):
        lock.if_refused(partial(ending.end_if_due, lock))
        raise Refusal(Code.GAME_OVER, _("The game is over."))


def require_running(lock: Lock) -> None:
    if lock.game.paused_at:
        raise Refusal(Code.PAUSED, _("The game is paused."))


# What bars a player from acting, in order. Each check raises the refusal that it is listed under.
GATE: dict[Code, Callable[[Lock, Player], None]] = {
    Code.GAME_OVER: lambda lock, player: require_not_over(lock),
    Code.PAUSED: lambda lock, player: require_running(lock),
}


@contextmanager
def turn_of(player: Player, *, despite: Collection[Code] = ()) -> Iterator[tuple[Lock, Player]]:
    """The game's lock and the player's present row, for something that the player does.

    `despite` names the bars of the gate that do not stop this action; `despite=GATE` is all of them.
    A `Refusal` undoes the whole turn, but for the steps given to `lock.if_refused`.
    """
    with refusable(player.game_id, by=player.name) as lock:
        player = _still_admitted(lock, player)
        _pass_gate(lock, player, despite)
        yield lock, player


@contextmanager
def attempt_by(
    player: Player, action: str, fix: Fix | None = None, *, despite: Collection[Code] = ()
) -> Iterator[tuple[Lock, Player, Attempt]]:
    """A turn whose outcome is kept, so that a GM can answer "why was I refused?"."""
    # The gate is passed further down, so that its refusals are recorded too.
    with turn_of(player, despite=GATE) as (lock, player):
        attempt = Attempt(player=player, at=lock.now, action=action, accuracy=fix.accuracy if fix else None)
        try:
            _pass_gate(lock, player, despite)
            yield lock, player, attempt
        except Refusal as refusal:
            attempt.refusal, attempt.message = refusal.code, refusal.message[:300]
            lock.if_refused(partial(bulk.insert_all, [attempt]))
            raise
        bulk.insert_all([attempt])


def _still_admitted(lock: Lock, player: Player) -> Player:
    present = only(Player, _in_game(player.pk, lock.game.pk))
    if not present.token_fingerprint or present.token_fingerprint != player.token_fingerprint:
        raise AccessEnded
    return present


def _pass_gate(lock: Lock, player: Player, despite: Collection[Code]) -> None:
    for code, check in GATE.items():
        if code not in despite:
            check(lock, player)


@compiled
def _in_game(player_id: UUID, game_id: int) -> QuerySet[Player]:
    return Player.objects.filter(pk=player_id, game_id=game_id).order_by()
