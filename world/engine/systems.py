"""What a system gives the shared core. The setting `GAME_SYSTEMS` lists them."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings
from django.db.models import Model
from django.utils.module_loading import import_string

from world.engine.cloning import Cloning
from world.engine.lock import Lock
from world.engine.things import Thing
from world.geo.geometry import Place
from world.models import Timed


@dataclass(frozen=True)
class System:
    # The first word of the events about its rows.
    subject: str
    model: type[Timed]
    # Brings one row up to the lock's time, and saves it with its next deadlines.
    settle: Callable[[Lock, Any], None]
    # The same without saving, so that a sweep can save its whole batch at once. May return a row to insert.
    advance: Callable[[Lock, Any], Model | None] | None = None
    # What settling reads along with each row.
    related: tuple[Any, ...] = ()
    # What a game's rows put on the field: all of them, or those with the given ids.
    things: Callable[[int, Collection[str] | None], Iterable[Thing]] = lambda game_id, ids: ()
    # Told the names of the game's settings that changed.
    game_changed: Callable[[Lock, set[str]], None] = lambda lock, changed: None
    # Told that the boundary or a no-go area changed.
    ground_changed: Callable[[Lock], None] = lambda lock: None
    paused: Callable[[Lock], None] = lambda lock: None
    # Copies its definitions into a new game.
    clone: Callable[[Cloning], None] = lambda cloning: None
    # Each row with each place that it sends players to.
    standing: Callable[[int], Iterable[tuple[Timed, Place]]] = lambda game_id: ()


@cache
def installed() -> tuple[System, ...]:
    return tuple(import_string(path) for path in settings.GAME_SYSTEMS)
