"""The end of a game. `Game.over_since` says that it has come; this writes it down and tells everyone."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from world.engine.lock import Lock, locked
from world.engine.systems import declared
from world.models import Game
from world.models.games import is_past_its_end


def end(lock: Lock, at: datetime) -> None:
    lock.game.ended_at = at
    lock.game.save(update_fields=["ended_at"])
    lock.emit("game.ended")
    for system in declared():
        system.paused(lock)


def end_if_due(lock: Lock) -> None:
    if not lock.game.ended_at and (at := lock.game.over_since(lock.now)):
        with lock.savepoint(by=""):
            end(lock, at)


def end_due_games(among: Q | None = None) -> None:
    due = Game.objects.filter(among or Q(), is_past_its_end(timezone.now()), ended_at=None)
    for game_id in due.values_list("pk", flat=True):
        try:
            with locked(game_id) as lock:
                end_if_due(lock)
        except Game.DoesNotExist:
            continue
