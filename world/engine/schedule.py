"""Every task that repeats. Celery beat follows this schedule, and so does the loop in a lone web process."""

from collections.abc import Callable
from functools import cache
from typing import Any

from celery import shared_task
from django.conf import settings
from django.utils.module_loading import import_string

from world.engine import timers
from world.engine.beat import beat_entry
from world.engine.systems import System, declared, installed

SWEEP_SECONDS = 1


def complete() -> None:
    """Adds the systems' tasks to both settings. An entry that is there already stands."""
    for name, seconds in declared_ticks().items():
        settings.TASK_SCHEDULE.setdefault(name, seconds)
    for name, seconds in settings.TASK_SCHEDULE.items():
        settings.CELERY_BEAT_SCHEDULE.setdefault(name, beat_entry(name, seconds))


def declared_ticks() -> dict[str, float]:
    ticks: dict[str, float] = dict.fromkeys(_own_sweeps(), SWEEP_SECONDS)
    for system in declared():
        wanted = {**dict.fromkeys(system.swept_by, SWEEP_SECONDS), **system.ticks}
        ticks |= {system.full_name(path): seconds for path, seconds in wanted.items()}
    return ticks


def work_of(name: str) -> Callable[[], None]:
    """What the task of this name does, to call it without Celery."""
    return (_own_sweeps().get(name) or import_string(name)).run


@cache
def _own_sweeps() -> dict[str, Any]:
    """A task for each system that has timers and no task for them, so that none can be forgotten."""
    names = {f"{one.app.name}.tasks.sweep_{one.subject}": one for one in installed() if not one.swept_by}
    return {name: _sweeping_task(name, system) for name, system in names.items()}


def _sweeping_task(name: str, system: System) -> Any:
    @shared_task(name=name)
    def sweep() -> None:
        timers.sweep(system)

    return sweep
