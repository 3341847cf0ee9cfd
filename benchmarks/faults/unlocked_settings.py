"""The product without the game's lock, as the harness's control. Nothing else is changed or slowed."""

from importlib import import_module
from typing import Any

from django.apps import AppConfig

from game.settings import *  # noqa: F403


class NoLock(AppConfig):
    name = "benchmarks.faults"

    def ready(self) -> None:
        lock: Any = import_module("world.engine.lock")
        lock_row, write_events = lock._lock_row, lock._write_events

        def number_and_write(held: Any) -> None:
            # Events keep their order: clashing numbers would roll the extra winners back.
            held.game.last_event_number = lock_row(held.game.pk).last_event_number
            write_events(held)

        lock._lock_row = lambda game_id: lock.Game.objects.get(pk=game_id)
        lock._write_events = number_and_write


INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.NoLock"]  # noqa: F405
