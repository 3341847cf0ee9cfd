"""The shared steps of an import of places. Its caller has checked the values, and emits its one event."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections, models

from world.actions.areas import follow_areas
from world.geometry import Place
from world.lock import Lock
from world.models import Area


class NewSpawn(NamedTuple):
    # An artifact type or an NPC template.
    type: Any
    place: Place
    values: Mapping[str, Any]


def add_areas(lock: Lock, areas: Sequence[Area]) -> None:
    Area.objects.bulk_create(areas, batch_size=500)
    follow_areas(lock)


def insert_all(rows: Sequence[models.Model]) -> None:
    """`bulk_create` for one table's rows that have their keys, without compiling SQL for every value."""
    if not rows:
        return
    meta, connection = rows[0]._meta, connections[DEFAULT_DB_ALIAS]
    columns = []
    for field in meta.concrete_fields:
        # Most columns of an import repeat one value, which is converted once.
        prepare = lru_cache(maxsize=16)(partial(field.get_db_prep_save, connection=connection))
        columns.append([prepare(field.pre_save(row, add=True)) for row in rows])
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in meta.concrete_fields)
    statement = f"INSERT INTO {quote(meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        cursor.executemany(statement, list(zip(*columns, strict=True)))
