"""The shared steps of an import of places. Its caller has checked the values, and emits its one event."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Model

from world.actions.areas import follow_areas
from world.engine.lock import Lock
from world.engine.systems import with_timers
from world.geo.geometry import Place
from world.models import Area, Item


class NewSpawn(NamedTuple):
    # The row that its role's `type_field` points at, if it has one.
    type: Any
    place: Place
    values: Mapping[str, Any]


def add_areas(lock: Lock, areas: Sequence[Area]) -> None:
    Area.objects.bulk_create(areas, batch_size=500)
    follow_areas(lock)


def ensure_types(lock: Lock, model: type[Model], names: set[str]) -> dict[str, Any]:
    rows: Any = model._default_manager
    types = {one.name: one for one in rows.filter(game=lock.game).order_by("pk")}
    # An item of no kind would be on no page of the admin.
    kind = {"kind": Item.Kind.ARTIFACT} if model is Item else {}
    for name in sorted(names - types.keys()):
        types[name] = rows.create(game=lock.game, name=name, **kind)
    return types


def add_rows(lock: Lock, rows: Sequence[Model]) -> None:
    """Rows with timers are settled, which gives them their first deadlines."""
    settlers: dict[Any, Any] = {system.model: system.settle for system in with_timers()}
    for row in rows:
        row.save()
        if settle := settlers.get(type(row)):
            settle(lock, row)
