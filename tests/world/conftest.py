import pytest
from django.apps import apps

from world.engine import systems


@pytest.fixture
def declare(monkeypatch):
    """Adds a system to an app, for one test."""

    def add(system, app="spawns"):
        everything = systems._apps_by_system() | {system: apps.get_app_config(app)}
        monkeypatch.setattr(systems, "_apps_by_system", lambda: everything)
        systems.declared.cache_clear()
        return system

    yield add
    monkeypatch.undo()
    for cached in (systems.declared, systems.with_timers, systems.parts, systems.labels):
        cached.cache_clear()
