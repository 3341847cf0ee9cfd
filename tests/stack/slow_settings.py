"""The product's settings, with a pause between a pickup's checks and its writes, where a race would be."""

import time
from importlib import import_module

from django.apps import AppConfig

from game.settings import *  # noqa: F403

PAUSE_SECONDS = 0.5


class SlowPickups(AppConfig):
    name = "tests.stack"

    def pause(self):
        time.sleep(PAUSE_SECONDS)

    def ready(self):
        extraction = import_module("artifacts.actions.extraction")
        last_check = extraction.require_free_slot

        def check_and_pause(lock, player):
            slot = last_check(lock, player)
            self.pause()
            return slot

        extraction.require_free_slot = check_and_pause


INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.SlowPickups"]  # noqa: F405
