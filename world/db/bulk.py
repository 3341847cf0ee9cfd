"""Writes rows of one table. The ORM compiles SQL for every value, which costs more than the write."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC
from functools import cache
from itertools import repeat
from operator import is_
from typing import Any
from uuid import UUID

from django.db import connections, models

from world.db import journal

Field = models.Field[Any, Any]
Columns = Mapping[Field, Sequence[Any]]
Converter = Callable[[Any], Any]

# The fewest that a build of SQLite allows in one statement.
MAX_PARAMETERS = 999
ROWS_A_DOCUMENT = 2000
_NEEDS_NO_CONVERSION = {
    models.BooleanField: bool,
    models.CharField: str,
    models.FloatField: float,
    models.IntegerField: int,
    models.BigIntegerField: int,
    models.PositiveIntegerField: int,
    models.PositiveBigIntegerField: int,
    models.PositiveSmallIntegerField: int,
    models.TextField: str,
}


def save_all(rows: Sequence[models.Model], fields: Sequence[Field] | None = None) -> None:
    """Write back rows that were read under the lock: whole, unless `fields` are given."""
    if not rows:
        return
    meta = rows[0]._meta
    fields = [field for field in fields or meta.concrete_fields if not field.primary_key] + [meta.pk]
    _update(type(rows[0]), {field: [getattr(row, field.attname) for row in rows] for field in fields})


def set_column(model: type[models.Model], name: str, values: Mapping[Any, Any]) -> None:
    """Writes one field of the rows whose keys are given, with no instances."""
    field = next(one for one in model._meta.concrete_fields if one.name == name)
    if values:
        _update(model, {field: list(values.values()), model._meta.pk: list(values)})


def _update(model: type[models.Model], columns: Columns) -> None:
    """The last column holds the keys."""
    if listener := journal.listener.get():
        keys = columns[model._meta.pk]
        for start in range(0, len(keys), MAX_PARAMETERS):
            listener.changing(model._base_manager.filter(pk__in=keys[start : start + MAX_PARAMETERS]))
    table, (*names, key) = _quote(model._meta.db_table), [_quote(field.column) for field in columns]
    with connections["default"].cursor() as cursor:
        if _takes_documents(len(next(iter(columns.values())))):
            settings = ", ".join(f"{name} = fresh.{name}" for name in names)
            source = f"FROM {_rows_of_document(table)} WHERE {table}.{key} = fresh.{key}"
            for document in _documents(columns):
                cursor.execute(f"UPDATE {table} SET {settings} {source}", [document])
        else:
            statement = f"UPDATE {table} SET {', '.join(f'{name} = %s' for name in names)} WHERE {key} = %s"
            values = _parameters(columns)
            if len(values) == 1:
                cursor.execute(statement, values[0])
            else:
                cursor.executemany(statement, values)


@contextmanager
def saving_changes(rows: Sequence[models.Model]) -> Iterator[None]:
    """Afterwards writes the fields that the block gave another value. It must not change one in place."""
    pairs = [(vars(row).copy(), vars(row)) for row in rows]
    yield
    names = {name for old, new in pairs for name in new if name not in old or old[name] != new[name]}
    if names and (changed := [one for one in rows[0]._meta.concrete_fields if one.attname in names]):
        save_all(rows, changed)


def insert_all(rows: Sequence[models.Model]) -> None:
    """As `bulk_create`, but a row does not learn a key that the database gives it."""
    if not rows:
        return
    meta = rows[0]._meta
    fields = [one for one in meta.concrete_fields if one is not meta.auto_field or rows[0].pk is not None]
    _insert(type(rows[0]), {field: [field.pre_save(row, add=True) for row in rows] for field in fields})
    for row in rows:
        row._state.adding, row._state.db = False, "default"


def insert_copies(row: models.Model, **varied: Sequence[Any]) -> None:
    """Inserts copies of the unsaved row that differ in the given columns. Instances would cost more."""
    fields = [one for one in row._meta.concrete_fields if one is not row._meta.auto_field]
    if count := len(next(iter(varied.values()))):
        _insert(
            type(row), {one: varied.get(one.attname) or [getattr(row, one.attname)] * count for one in fields}
        )


def insert_columns(model: type[models.Model], values: Mapping[str, Sequence[Any]]) -> None:
    """Insert rows that are given as each column's values, into the model's own table."""
    _insert(model, {one: values[one.attname] for one in model._meta.concrete_fields if one.attname in values})


def replace_all(model: type[models.Model], values: Mapping[str, Sequence[Any]]) -> None:
    """Insert or overwrite rows that are given as each field's values, with no instances."""
    columns = {one: values[one.attname] for one in model._meta.concrete_fields if one.attname in values}
    fresh = ", ".join(f"{_quote(field.column)} = excluded.{_quote(field.column)}" for field in columns)
    _insert(model, columns, f"ON CONFLICT ({_quote(model._meta.pk.column)}) DO UPDATE SET {fresh}")


def _insert(model: type[models.Model], columns: Columns, ending: str = "") -> None:
    listener = None if ending else journal.listener.get()
    if listener and model._meta.pk in columns:
        listener.inserting(model, columns[model._meta.pk])
    elif listener:
        listener.numbering(model)
    table, names = _quote(model._meta.db_table), ", ".join(_quote(field.column) for field in columns)
    head = f"INSERT INTO {table} ({names})"
    with connections["default"].cursor() as cursor:
        if _takes_documents(len(next(iter(columns.values())))):
            for document in _documents(columns):
                cursor.execute(f"{head} SELECT {names} FROM {_rows_of_document(table)} {ending}", [document])
            return
        rows, step = _parameters(columns), MAX_PARAMETERS // len(columns)
        one_row = f"({', '.join(['%s'] * len(columns))})"
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            statement = f"{head} VALUES {', '.join([one_row] * len(part))} {ending}"
            cursor.execute(statement, [value for row in part for value in row])


def _parameters(columns: Columns) -> list[tuple[Any, ...]]:
    return _convert(columns, _for_sqlite if connections["default"].vendor == "sqlite" else _for_driver)


@cache
def _for_driver(field: Field) -> Converter:
    return lambda value: field.get_db_prep_save(value, connections["default"])


@cache
def _for_sqlite(field: Field) -> Converter:
    """The two commonest conversions, with the results that Django comes to in a dozen calls."""
    stored = field.target_field if isinstance(field, models.ForeignKey) else field
    prepare = _for_driver(field)
    if type(stored) is models.UUIDField:
        return lambda value: value.hex if type(value) is UUID else prepare(value)
    if type(stored) is models.DateTimeField and connections["default"].timezone is UTC:
        return lambda value: (
            str(value).removesuffix("+00:00") if getattr(value, "tzinfo", None) is UTC else prepare(value)
        )
    return prepare


def _takes_documents(row_count: int) -> bool:
    """PostgreSQL's driver quotes each parameter in Python, so many rows go as one JSON document."""
    return row_count > 1 and connections["default"].vendor == "postgresql"


def _rows_of_document(table: str) -> str:
    return f"json_populate_recordset(NULL::{table}, %s) AS fresh"


def _documents(columns: Columns) -> Iterator[str]:
    names, rows = [field.column for field in columns], _convert(columns, _for_document)
    for start in range(0, len(rows), ROWS_A_DOCUMENT):
        part = [dict(zip(names, row, strict=True)) for row in rows[start : start + ROWS_A_DOCUMENT]]
        # PostgreSQL reads a time, a UUID or a decimal as Python prints it.
        yield json.dumps(part, default=str, ensure_ascii=False)


def _for_document(field: Field) -> Converter:
    if isinstance(field, models.JSONField) and (encoder := field.encoder):
        return lambda value: json.loads(json.dumps(value, cls=encoder))
    return field.get_prep_value


def _convert(columns: Columns, converter_of: Callable[[Field], Converter]) -> list[tuple[Any, ...]]:
    """From columns of a model's values to rows of the database's."""
    converted = []
    for field, values in columns.items():
        plain, first = _NEEDS_NO_CONVERSION.get(type(field)), next(iter(values), None)
        # Most columns repeat one value, which is then converted once.
        if len(values) == 1 or all(map(is_, values, repeat(first))):
            is_ready = first is None or type(first) is plain
            converted.append([first if is_ready else converter_of(field)(first)] * len(values))
        else:
            convert = converter_of(field)
            converted.append([one if one is None or type(one) is plain else convert(one) for one in values])
    return list(zip(*converted, strict=True))


@cache
def _quote(name: str | None) -> str:
    return connections["default"].ops.quote_name(str(name))
