"""The shared steps of an import of places. Its caller has checked the values, and emits its one event."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from world.actions.areas import follow_areas
from world.engine.lock import Lock
from world.geo.geometry import Place
from world.models import Area


class NewSpawn(NamedTuple):
    # An artifact type or an NPC template.
    type: Any
    place: Place
    values: Mapping[str, Any]


def add_areas(lock: Lock, areas: Sequence[Area]) -> None:
    Area.objects.bulk_create(areas, batch_size=500)
    follow_areas(lock)
