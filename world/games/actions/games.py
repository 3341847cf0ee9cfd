from datetime import timedelta
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from world.access import tokens
from world.access.roles import OWNER
from world.actions import ending
from world.actions.editing import assign
from world.engine import timers
from world.engine.lock import locked, once_released
from world.games.actions import hidden_games, starting
from world.games.signals import settings_changed
from world.models import ApiToken, Game, Standstill
from world.sessions.known_roles import require_known

MAX_FAST_FORWARD_SECONDS = 366 * 24 * 3600


def create_game(*, slug: str, by: str = "", **settings: Any) -> Game:
    game = Game(slug=slug, **{"name": slug, **settings})
    game.full_clean()
    with transaction.atomic():
        game.save()
        with locked(game.pk, by=by) as lock:
            lock.emit("game.created", game)
            starting.follow_settings(lock)
    return lock.game


def update_game(*, game: Game, by: str = "", **settings: Any) -> Game:
    with locked(game.pk, by=by) as lock:
        game = lock.game
        starting.catch_up(lock)
        ending.end_if_due(lock)
        changed = assign(lock, game, settings)
        if changed:
            game.save(update_fields=changed)
            lock.emit("game.edited", game, fields=sorted(changed))
        if not game.ended_at and game.over_since(lock.now):
            # The new settings name an end in the past, but play has gone on until now.
            ending.end(lock, lock.now)
        settings_changed.send(lock, changed)
        if changed & {"starts_at", "practice"}:
            starting.follow_settings(lock)
    return game


def delete_game(*, game: Game) -> None:
    hidden_games.discard(game.pk)


def fast_forward(*, game: Game, seconds: float, by: str = "") -> None:
    if not 0 <= seconds <= MAX_FAST_FORWARD_SECONDS:
        raise ValidationError({"seconds": _("Fast-forward goes from 0 seconds to one year.")})
    with locked(game.pk, by=by) as lock:
        if lock.game.over_since(lock.now):
            return
        timers.move_timers(lock, -timedelta(seconds=seconds))
        lock.emit("clock.fast_forwarded", seconds=seconds)
    once_released(partial(timers.sweep_game, game.pk))


def end_game(*, game: Game, by: str = "") -> Game:
    with locked(game.pk, by=by) as lock:
        ending.end_if_due(lock)
        if not lock.game.ended_at:
            ending.end(lock, lock.now)
    return lock.game


def reopen_game(*, game: Game, by: str = "") -> Game:
    """A pause outlasts the end, so a game that was paused is paused again."""
    with locked(game.pk, by=by) as lock:
        ending.end_if_due(lock)
        if ended_at := lock.game.ended_at:
            with timers.keeping_time_left(lock):
                lock.game.ended_at, lock.game.reopened_at = None, lock.now
            lock.game.save(update_fields=["ended_at", "reopened_at"])
            Standstill.objects.create(game=lock.game, was_over=True, since=ended_at, until=lock.now)
            lock.emit("game.reopened", seconds=round((lock.now - ended_at).total_seconds()))
    once_released(partial(timers.sweep_game, game.pk))
    return lock.game


def create_api_token(*, game: Game, role: str = OWNER.name, by: str = "") -> str:
    require_known(role)
    token = tokens.new_token()
    with locked(game.pk, by=by) as lock:
        row = ApiToken.objects.create(game=game, role=role, fingerprint=tokens.fingerprint(token))
        lock.emit("token.created", row, role=role)
    return token


def revoke_api_token(*, token: ApiToken, by: str = "") -> None:
    with locked(token.game_id, by=by) as lock:
        lock.emit("token.revoked", token)
        token.delete()
