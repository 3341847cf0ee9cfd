"""The event's start: practice mode ends, and what was only practice is undone."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.db.models import Q
from django.utils import timezone

from world.actions import ending
from world.engine import timers
from world.engine.lock import Lock, locked
from world.engine.systems import with_timers
from world.games.actions import resetting
from world.models import Game
from world.models.games import is_past_its_end

PlayState = Game.PlayState
# So many rows can be reset within one player's turn.
FEW_ROWS = 300


def follow_settings(lock: Lock) -> None:
    """After the game's settings were saved. Moving the start into the past starts the event."""
    game = lock.game
    if game.practice and game.play_state == PlayState.NONE:
        game.play_state = PlayState.PRACTICE
    if game.starts_at is None or game.starts_at > lock.now:
        game.awaits_start = game.starts_at is not None
    game.save(update_fields=["play_state", "awaits_start"])
    catch_up(lock, at_edit=True)


def before_turn(lock: Lock) -> None:
    if _is_due(lock):
        lock.if_refused(partial(catch_up, lock))
        catch_up(lock)


def _is_due(lock: Lock) -> bool:
    game = lock.game
    return game.awaits_start and game.starts_at is not None and game.starts_at <= lock.now


def catch_up(lock: Lock, *, at_edit: bool = False) -> None:
    """So that a late tick changes no outcome. A large game's reset is left to the tick, and play waits."""
    if _is_due(lock):
        with lock.savepoint(by=""):
            _start(lock, at_edit)
            is_resetting = lock.game.play_state == PlayState.RESETTING
            if (
                is_resetting
                and sum(one.rows.filter(game=lock.game).count() for one in with_timers()) <= FEW_ROWS
            ):
                resetting.finish(lock.game.pk)


def start_and_end_games(among: Q | None = None) -> None:
    """Writes down the starts and ends that have come. Only the tick, with no `among`, does long resets."""
    now = timezone.now()
    starts = Q(awaits_start=True, starts_at__lte=now)
    due = starts | Q(play_state=PlayState.RESETTING) | Q(is_past_its_end(now), ended_at=None)
    for game_id in Game.objects.filter(among or Q(), due).values_list("pk", flat=True):
        with suppress(Game.DoesNotExist):
            with locked(game_id) as lock:
                catch_up(lock)
                ending.end_if_due(lock)
            if among is None and lock.game.play_state == PlayState.RESETTING:
                resetting.finish(game_id)


def sweep_for_player(game_id: int, head_start: timedelta = timedelta(0)) -> None:
    """Keeps the game going while Celery is down, without a long wait."""
    start_and_end_games(Q(pk=game_id))
    timers.sweep_briefly(game_id, head_start)


def _start(lock: Lock, at_edit: bool) -> None:
    game = lock.game
    game.awaits_start = game.practice = False
    game.save(update_fields=["awaits_start", "practice"])
    lock.emit("game.started")
    if game.play_state == PlayState.PRACTICE:
        # Practice went on until an edit that put the start into the past.
        resetting.begin(lock, lock.now if at_edit else game.starts_at or lock.now)
