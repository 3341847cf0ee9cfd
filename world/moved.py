"""Keeps released import paths working. An old path gives the very module that the new one does."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "world.bulk": "world.db.bulk",
    "world.cloning": "world.engine.cloning",
    "world.compiled": "world.db.compiled",
    "world.coordinates": "world.geo.coordinates",
    "world.current_game": "world.access.current_game",
    "world.event_labels": "world.engine.event_labels",
    "world.field_map": "world.geo.field_map",
    "world.fixes": "world.geo.fixes",
    "world.geometry": "world.geo.geometry",
    "world.ground": "world.geo.ground",
    "world.guessing": "world.access.guessing",
    "world.health": "world.engine.health",
    "world.links": "world.access.links",
    "world.lock": "world.engine.lock",
    "world.network": "world.access.network",
    "world.nudges": "world.engine.nudges",
    "world.outages": "world.db.outages",
    "world.player_sessions": "world.access.player_sessions",
    "world.positions": "world.geo.positions",
    "world.reading": "world.db.reading",
    "world.refusals": "world.engine.refusals",
    "world.spreadsheets": "world.files.spreadsheets",
    "world.summaries": "world.files.summaries",
    "world.systems": "world.engine.systems",
    "world.things": "world.engine.things",
    "world.timers": "world.engine.timers",
    "world.timetables": "world.engine.timetables",
    "world.tokens": "world.access.tokens",
    "world.transactions": "world.db.transactions",
    "world.weights": "world.engine.weights",
}


class OldPaths(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        # An import answers with whatever its loader has left under the name.
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
