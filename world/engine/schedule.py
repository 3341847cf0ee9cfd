"""Every task that repeats. Celery beat follows this schedule, and so does the loop in a lone web process."""

from collections.abc import Callable, Iterable
from typing import Any

from celery import shared_task
from django.conf import settings
from django.utils.module_loading import import_string

from world.engine import timers
from world.engine.beat import beat_entry
from world.engine.systems import System

SWEEP_SECONDS = 1

_own_sweeps: dict[str, Any] = {}


def complete(systems: Iterable[System]) -> None:
    """Adds the systems' tasks to both settings. An entry that is there already stands."""
    for system in systems:
        for name, seconds in ticks_of(system).items():
            settings.TASK_SCHEDULE.setdefault(name, seconds)
    for name, seconds in settings.TASK_SCHEDULE.items():
        settings.CELERY_BEAT_SCHEDULE.setdefault(name, beat_entry(name, seconds))


def ticks_of(system: System) -> dict[str, float]:
    sweeps = system.swept_by or ((_make_sweep(system),) if system.model else ())
    wanted = {**dict.fromkeys(sweeps, SWEEP_SECONDS), **system.ticks}
    return {system.full_name(path): seconds for path, seconds in wanted.items()}


def work_of(name: str) -> Callable[[], None]:
    """What the task of this name does, to call it without Celery."""
    return (_own_sweeps.get(name) or import_string(name)).run


def _make_sweep(system: System) -> str:
    """A task for a system that has timers and no task for them, so that none can be forgotten."""
    name = f"{system.app.name}.tasks.sweep_{system.subject}"

    def sweep() -> None:
        timers.sweep(system)

    if name not in _own_sweeps:
        _own_sweeps[name] = shared_task(name=name)(sweep)
    return name
