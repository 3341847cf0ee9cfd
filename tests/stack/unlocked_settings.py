"""The slow settings with the game's lock taken out, for the control experiment."""

from contextlib import nullcontext
from importlib import import_module
from types import SimpleNamespace
from uuid import uuid4

from django.apps import AppConfig, apps
from django.conf import settings

from tests.stack.slow_settings import *  # noqa: F403
from tests.support.services import wait_until


def wait_for_a_rival():
    """Until a second pickup has passed its checks too, however long the machine takes over it."""
    (settings.DATA_DIR / f"checked-{uuid4()}").touch()
    wait_until(lambda: len(list(settings.DATA_DIR.glob("checked-*"))) > 1, "a rival")


class NoLock(AppConfig):
    name = "tests.support"

    def ready(self):
        apps.get_app_config("stack").pause = wait_for_a_rival
        lock = import_module("world.engine.lock")
        lock._lock_row = lambda game_id: lock.Game.objects.get(pk=game_id)
        # On SQLite the transaction is the lock.
        lock.write_transaction = nullcontext
        lock.transaction = SimpleNamespace(atomic=nullcontext)
        # Clashing event numbers would turn the extra winners into server errors.
        lock._write_events = lambda held: None


INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.NoLock"]  # noqa: F405
