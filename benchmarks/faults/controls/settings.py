"""The product with the one defect that ZONEKEEPER_CONTROL names. Nothing else is changed or slowed."""

import os
from importlib import import_module

from django.apps import AppConfig

from game.settings import *  # noqa: F403


class Broken(AppConfig):
    name = "benchmarks.faults.controls"

    def ready(self) -> None:
        getattr(import_module(f"{self.name}.defects"), os.environ["ZONEKEEPER_CONTROL"])()


INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.Broken"]  # noqa: F405
