"""A player's turn, and the one gate that says whether they may act now."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from world.actions import ending
from world.actions.joining import open_pda
from world.actions.signals import turn_began, turn_checked
from world.db import bulk
from world.db.compiled import compiled, only
from world.engine.lock import Lock, refusable
from world.engine.refusals import AccessEnded, Code, Refusal, refusing_bad_fixes
from world.geo.fixes import Fix
from world.models import Attempt, Game, Player, Standstill
from world.models.standstills import CLOCK_SLACK


def require_not_over(lock: Lock) -> None:
    end, happened_at = lock.game.over_since(lock.now), lock.happened_at
    if end:
        lock.if_refused(partial(ending.end_if_due, lock))
    if happened_at is None:
        if end:
            raise Refusal(Code.GAME_OVER, _("The game is over."))
    elif (end and happened_at >= end) or _stood_still(lock, happened_at, was_over=True):
        raise Refusal(Code.GAME_OVER, _("The game was already over."))
    elif end and not lock.game.is_provisional(lock.now):
        raise Refusal(Code.GAME_OVER, _("This arrived too long after the end of the game."))


def require_started(lock: Lock) -> None:
    game, happened_at = lock.game, lock.happened_at
    if game.is_early(lock.now) and not (happened_at and game.opens_at and game.opens_at <= happened_at):
        raise Refusal(Code.NOT_STARTED, _("The game has not started yet."))
    if happened_at and happened_at < max(filter(None, (game.opens_at, game.reset_at)), default=happened_at):
        raise Refusal(Code.NOT_STARTED, _("The game had not started then."))
    if game.is_early(lock.now):
        # It was done after the start, while practice was still being undone.
        raise Refusal(Code.NOT_STARTED, _("The game has not started yet."), waits=True)


def require_running(lock: Lock) -> None:
    paused_at, happened_at = lock.game.paused_at, lock.happened_at
    if happened_at is None:
        if paused_at:
            raise Refusal(Code.PAUSED, _("The game is paused."))
    elif (paused_at and happened_at >= paused_at) or _stood_still(lock, happened_at, was_over=False):
        raise Refusal(Code.PAUSED, _("The game was paused then."))
    # After the end no resume will come.
    elif paused_at and not lock.game.over_since(lock.now):
        raise Refusal(Code.PAUSED, _("The game is paused."), waits=True)


def _stood_still(lock: Lock, moment: datetime, *, was_over: bool) -> bool:
    return Standstill.around(lock.game, moment, was_over=was_over) is not None


def require_existed(lock: Lock, player: Player, since: datetime) -> None:
    """Nothing counts from before its object was there. A little earlier is judged as at its first moment."""
    _require_not_before(lock, since, _("That was not there yet at the time that your phone gives."))
    if lock.happened_at and lock.happened_at < since:
        lock.happened_at = since
        _pass_gate(lock, player, ())


def _require_not_before(lock: Lock, since: datetime, refusal: str) -> None:
    if lock.happened_at and lock.happened_at < since - CLOCK_SLACK:
        raise Refusal(Code.NOT_AVAILABLE, refusal)


def _require_player_existed(lock: Lock, player: Player) -> None:
    if lock.happened_at:
        _require_not_before(
            lock, player.created_at, _("You were not in the game yet at the time that your phone gives.")
        )


# What bars a player from acting, in order. Each check raises the refusal that it is listed under.
# The receivers of `turn_checked` come after these.
GATE: dict[str, Callable[[Lock, Player], None]] = {
    Code.GAME_OVER: lambda lock, player: require_not_over(lock),
    Code.NOT_STARTED: lambda lock, player: require_started(lock),
    Code.PAUSED: lambda lock, player: require_running(lock),
    Code.NOT_AVAILABLE: _require_player_existed,
}
# For what a player may do while the game stands still.
STANDSTILL = (Code.GAME_OVER, Code.NOT_STARTED, Code.PAUSED)


@contextmanager
def turn_of(
    player: Player, *, despite: Collection[str] = (), age: timedelta | None = None
) -> Iterator[tuple[Lock, Player]]:
    """The game's lock and the player's present row, for something that the player does.

    `despite` names the bars of the gate that do not stop this action; `despite=GATE` is all of them.
    With `age` it was done that long ago and sent late: the gate judges that moment, and events keep it.
    A `Refusal` undoes the whole turn, but for the steps given to `lock.if_refused`.
    """
    with refusable(player.game_id, by=player.name) as lock:
        turn_began.send(lock)
        player = _still_admitted(lock, player)
        # A program may act without ever asking for a snapshot, and has joined all the same.
        open_pda(player=player)
        outer, lock.happened_at = lock.happened_at, None if age is None else lock.now - age
        try:
            _pass_gate(lock, player, despite)
            with refusing_bad_fixes():
                yield lock, player
        except Refusal as refusal:
            refusal.waits |= age is not None and refusal.code == Code.INVENTORY_FULL
            raise
        finally:
            lock.happened_at = outer


@contextmanager
def attempt_by(
    player: Player,
    action: str,
    fix: Fix | None = None,
    *,
    despite: Collection[str] = (),
    age: timedelta | None = None,
) -> Iterator[tuple[Lock, Player, Attempt]]:
    """A turn whose outcome is kept, so that a GM can answer "why was I refused?"."""
    # The gate is passed further down, so that its refusals are recorded too.
    with turn_of(player, despite=GATE, age=age) as (lock, player):
        attempt = Attempt(player=player, at=lock.now, action=action, accuracy=fix.accuracy if fix else None)
        try:
            _pass_gate(lock, player, despite)
            with refusing_bad_fixes():
                yield lock, player, attempt
        except Refusal as refusal:
            attempt.refusal, attempt.message = refusal.code, refusal.message[:300]
            lock.if_refused(partial(bulk.insert_all, [attempt]))
            raise
        bulk.insert_all([attempt])


def _still_admitted(lock: Lock, player: Player) -> Player:
    present = only(Player, player_in(player.pk, lock.game.pk))
    if not present.token_fingerprint or present.token_fingerprint != player.token_fingerprint:
        raise AccessEnded
    return present


def _pass_gate(lock: Lock, player: Player, despite: Collection[str]) -> None:
    for code, check in GATE.items():
        if code not in despite:
            check(lock, player)
    if despite is not GATE:
        turn_checked.send(lock, player, despite)
    if Code.NOT_STARTED not in despite:
        _note_real_play(lock)
        _note_on_field(lock, player)


def is_barred(lock: Lock, player: Player) -> bool:
    """For what happens to a player with no turn of theirs."""
    try:
        _pass_gate(lock, player, STANDSTILL)
    except Refusal:
        return True
    return False


@compiled
def player_in(player_id: UUID, game_id: int) -> QuerySet[Player]:
    return Player.objects.filter(pk=player_id, game_id=game_id).order_by()


def _note_on_field(lock: Lock, player: Player) -> None:
    """Whoever plays is on the field, also if they had signed out before."""
    moment, has_left = lock.happened_at or lock.now, player.presence == Player.Presence.LEFT
    if player.presence == Player.Presence.ON_FIELD or lock.game.practice:
        return
    if has_left and player.presence_at and moment < player.presence_at:
        return
    player.presence = Player.Presence.ON_FIELD
    player.save(update_fields=["presence"])
    if has_left:
        lock.emit("roll_call.changed", player, player=player, state=player.presence)


def _note_real_play(lock: Lock) -> None:
    """Once anyone has played for real, no start undoes anything, however the dates are changed."""
    game = lock.game
    is_practice = game.practice and (game.starts_at is None or game.starts_at > lock.now)
    if not is_practice and game.play_state in (Game.PlayState.NONE, Game.PlayState.PRACTICE):
        game.play_state = Game.PlayState.REAL
        game.save(update_fields=["play_state"])
