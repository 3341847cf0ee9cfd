"""Tables as lines of JSON that read the same on either database.

Django's serializers would cut off microseconds, and saving a model would renew its `auto_now` columns.
"""

import json
from collections.abc import Iterable
from itertools import groupby, islice
from math import isfinite
from typing import IO, Any

from django.db import connection
from django.db.models import Field, JSONField, Model, TextField
from django.db.models.expressions import RawSQL

from game.backups import columns

BATCH = 2000


def _fields(model: type[Model]) -> list[Field[Any, Any]]:
    return sorted((f for f in model._meta.local_fields if f.concrete), key=lambda field: field.attname)


def dump(model: type[Model], stream: IO[bytes]) -> int:
    """Writes the columns' names and then the rows. Returns the number of rows."""
    fields = _fields(model)
    stream.write(f"{json.dumps([field.attname for field in fields])}\n".encode())
    # Neighbours that the database can write come as one text.
    parts: list[Any] = []
    for is_left_to_python, run in groupby(fields, lambda field: columns.as_json(field) is None):
        if is_left_to_python:
            parts += [field.attname for field in run]
        else:
            parts.append(
                RawSQL(" || ', ' || ".join(filter(None, map(columns.as_json, run))), [], TextField())
            )
    rows, count = model._base_manager.order_by("pk").values_list(*parts).iterator(BATCH), 0
    while batch := list(islice(rows, BATCH)):
        texts = [
            values if isinstance(part, RawSQL) else map(_as_json, values)
            for part, values in zip(parts, zip(*batch, strict=True), strict=True)
        ]
        lines = "]\n[".join(map(", ".join, zip(*texts, strict=True)))
        stream.write(f"[{lines}]\n".encode())
        count += len(batch)
    return count


def _as_json(value: Any) -> str:
    if value is None:
        return "null"
    return repr(value) if type(value) is float and isfinite(value) else json.dumps(value, default=str)


def load(model: type[Model], lines: Iterable[bytes]) -> int:
    fields, quote = _fields(model), connection.ops.quote_name
    rows = map(json.loads, lines)
    if next(rows, None) != [field.attname for field in fields]:
        raise ValueError(f"{model._meta.db_table} has the wrong columns")
    names = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    count = 0
    with connection.cursor() as cursor:
        # Migrations leave rows of their own, such as content types.
        cursor.execute(f"DELETE FROM {quote(model._meta.db_table)}")
        while batch := list(islice(rows, BATCH)):
            values = [[_stored(*pair) for pair in zip(fields, row, strict=True)] for row in batch]
            cursor.executemany(insert, values)
            count += len(batch)
    return count


def _stored(field: Field[Any, Any], value: Any) -> Any:
    if value is None:
        is_json_null = isinstance(field, JSONField) and not field.null
        return field.get_db_prep_value(None, connection) if is_json_null else None
    return field.get_db_prep_save(field.to_python(value), connection)
