from collections.abc import Sequence
from functools import lru_cache, partial

from django.db import connections, models


def save_all(rows: Sequence[models.Model]) -> None:
    """Write back rows of one model that were read under the lock, whole.

    One prepared statement: `save` compiles SQL for every row, and `bulk_update` is slower still.
    """
    if not rows:
        return
    options, connection = rows[0]._meta, connections["default"]
    columns = [*(field for field in options.concrete_fields if not field.primary_key), options.pk]
    *settings, key = (f"{connection.ops.quote_name(str(field.column))} = %s" for field in columns)
    values = [
        [field.get_db_prep_save(getattr(row, field.attname), connection) for field in columns] for row in rows
    ]
    with connection.cursor() as cursor:
        table = connection.ops.quote_name(options.db_table)
        cursor.executemany(f"UPDATE {table} SET {', '.join(settings)} WHERE {key}", values)


def insert_all(rows: Sequence[models.Model], *, replace: bool = False) -> None:
    """`bulk_create` for one table's rows that have their keys, without compiling SQL for every value."""
    if not rows:
        return
    meta, connection = rows[0]._meta, connections["default"]
    columns = []
    for field in meta.concrete_fields:
        # Most columns of an import repeat one value, which is converted once.
        convert = partial(field.get_db_prep_save, connection=connection)
        prepare = convert if isinstance(field, models.JSONField) else lru_cache(maxsize=16)(convert)
        columns.append([prepare(field.pre_save(row, add=True)) for row in rows])
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in meta.concrete_fields)
    statement = f"INSERT INTO {quote(meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(columns))})"
    if replace:
        fresh = ", ".join(f"{name} = excluded.{name}" for name in names.split(", "))
        statement += f" ON CONFLICT ({quote(str(meta.pk.column))}) DO UPDATE SET {fresh}"
    with connection.cursor() as cursor:
        cursor.executemany(statement, list(zip(*columns, strict=True)))
