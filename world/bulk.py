"""Writes many rows of one table. The ORM compiles SQL for every value, which costs more than the write."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from django.db import connections, models

# The fewest that a build of SQLite allows in one statement.
MAX_PARAMETERS = 999
_NEEDS_NO_CONVERSION = {
    models.BooleanField: bool,
    models.CharField: str,
    models.FloatField: float,
    models.IntegerField: int,
    models.BigIntegerField: int,
}


def save_all(rows: Sequence[models.Model], fields: Sequence[models.Field[Any, Any]] | None = None) -> None:
    """Write back rows that were read under the lock: whole, unless `fields` are given."""
    if not rows:
        return
    meta, connection = rows[0]._meta, connections["default"]
    fields = [field for field in fields or meta.concrete_fields if not field.primary_key] + [meta.pk]
    *settings, key = (f"{_quote(field.column)} = %s" for field in fields)
    columns = [_prepare(field, [getattr(row, field.attname) for row in rows]) for field in fields]
    with connection.cursor() as cursor:
        statement = f"UPDATE {_quote(meta.db_table)} SET {', '.join(settings)} WHERE {key}"
        cursor.executemany(statement, list(zip(*columns, strict=True)))


@contextmanager
def saving_changes(rows: Sequence[models.Model]) -> Iterator[None]:
    """Afterwards writes the fields that the block gave another value. It must not change one in place."""
    pairs = [(vars(row).copy(), vars(row)) for row in rows]
    yield
    fields = rows[0]._meta.concrete_fields if rows else ()
    changed = [one for one in fields if any(old[one.attname] != new[one.attname] for old, new in pairs)]
    if changed:
        save_all(rows, changed)


def insert_all(rows: Sequence[models.Model]) -> None:
    """As `bulk_create`, but a row does not learn a key that the database gives it."""
    if rows:
        meta = rows[0]._meta
        fields = [one for one in meta.concrete_fields if one is not meta.auto_field or rows[0].pk is not None]
        columns = {field.attname: [field.pre_save(row, add=True) for row in rows] for field in fields}
        _insert(type(rows[0]), columns)


def replace_all(model: type[models.Model], columns: Mapping[str, Sequence[Any]]) -> None:
    """Insert or overwrite rows that are given as each field's values, with no instances."""
    names = [_quote(field.column) for field in _fields(model, columns)]
    fresh = ", ".join(f"{name} = excluded.{name}" for name in names)
    _insert(model, columns, f"ON CONFLICT ({_quote(model._meta.pk.column)}) DO UPDATE SET {fresh}")


def _insert(model: type[models.Model], columns: Mapping[str, Sequence[Any]], ending: str = "") -> None:
    fields = _fields(model, columns)
    prepared = map(_prepare, fields, columns.values())
    values = [value for row in zip(*prepared, strict=True) for value in row]
    head = f"INSERT INTO {_quote(model._meta.db_table)} ({', '.join(_quote(one.column) for one in fields)})"
    one_row, step = f"({', '.join(['%s'] * len(fields))})", MAX_PARAMETERS - MAX_PARAMETERS % len(fields)
    with connections["default"].cursor() as cursor:
        for start in range(0, len(values), step):
            part = values[start : start + step]
            cursor.execute(
                f"{head} VALUES {', '.join([one_row] * (len(part) // len(fields)))} {ending}", part
            )


def _fields(model: type[models.Model], columns: Mapping[str, Any]) -> list[models.Field[Any, Any]]:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    return [by_name[name] for name in columns]


def _prepare(field: models.Field[Any, Any], values: Sequence[Any]) -> list[Any]:
    plain = _NEEDS_NO_CONVERSION.get(type(field))
    convert = partial(field.get_db_prep_save, connection=connections["default"])
    # Most columns repeat one value, which is then converted once.
    prepare = convert if isinstance(field, models.JSONField) else lru_cache(maxsize=16)(convert)
    return [value if type(value) is plain else prepare(value) for value in values]


def _quote(name: str | None) -> str:
    return connections["default"].ops.quote_name(str(name))
