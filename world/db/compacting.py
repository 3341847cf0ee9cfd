"""A deleted row stays readable in the database's files until they are written anew."""

import time
from collections.abc import Iterable
from typing import Any

from django.db import OperationalError, connection
from django.db.models import Model

TRIES = 20
# Writers queue behind each try, so it is short, and they get a turn before the next.
TRY_MILLISECONDS = 500
GAP_SECONDS = 0.2
_OLDER_READERS = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND backend_type = 'client backend' AND backend_xmin IS NOT NULL AND xact_start < %s"
)


def drop_deleted(models: Iterable[type[Model]]) -> None:
    """Raises a `DatabaseError` if it cannot be done now. Writers wait meanwhile."""
    if connection.in_atomic_block:
        raise OperationalError("a transaction is open")
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            _rewrite_tables(cursor, [model._meta.db_table for model in models])
        else:
            _rewrite_file(cursor)


def _rewrite_file(cursor: Any) -> None:
    # `secure_delete` would miss the copies that are left when rows move between pages.
    cursor.execute("VACUUM")
    (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
    cursor.execute(f"PRAGMA busy_timeout={TRY_MILLISECONDS}")
    try:
        _until_zero(cursor, "PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        cursor.execute(f"PRAGMA busy_timeout={usual}")


def _rewrite_tables(cursor: Any, tables: list[str]) -> None:
    # Rows that an open transaction can still see would be copied along.
    cursor.execute("SELECT clock_timestamp()")
    _until_zero(cursor, _OLDER_READERS, list(cursor.fetchone()))
    cursor.execute(f"SET lock_timeout = {TRY_MILLISECONDS * 6}")
    try:
        for table in tables:
            cursor.execute(f"VACUUM (FULL, ANALYZE) {connection.ops.quote_name(table)}")
    finally:
        cursor.execute("RESET lock_timeout")


def _until_zero(cursor: Any, query: str, values: list[Any] | None = None) -> None:
    for _try in range(TRIES):
        cursor.execute(query, values)
        if not cursor.fetchone()[0]:
            return
        time.sleep(GAP_SECONDS)
    raise OperationalError("another program is reading the database")
