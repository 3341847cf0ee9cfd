"""The slow settings with the game's lock taken out, for the control experiment."""

from contextlib import nullcontext
from importlib import import_module
from types import SimpleNamespace

from django.apps import AppConfig

from tests.stack.slow_settings import *  # noqa: F403


class NoLock(AppConfig):
    name = "tests.support"

    def ready(self):
        lock = import_module("world.engine.lock")
        lock._lock_row = lambda game_id: lock.Game.objects.get(pk=game_id)
        # On SQLite the transaction is the lock.
        lock.write_transaction = nullcontext
        lock.transaction = SimpleNamespace(atomic=nullcontext)
        # Clashing event numbers would turn the extra winners into server errors.
        lock._write_events = lambda held: None


INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.NoLock"]  # noqa: F405
