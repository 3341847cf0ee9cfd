"""The end of a game. `Game.over_since` says that it has come; this writes it down and tells everyone."""

from datetime import datetime

from world.actions.signals import play_stopped
from world.engine.lock import Lock


def end(lock: Lock, at: datetime) -> None:
    lock.game.ended_at = at
    lock.game.save(update_fields=["ended_at"])
    lock.emit("game.ended")
    play_stopped.send(lock)


def end_if_due(lock: Lock) -> None:
    if not lock.game.ended_at and (at := lock.game.over_since(lock.now)):
        with lock.savepoint(by=""):
            end(lock, at)
