import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from game.backups import writing

logger = logging.getLogger(__name__)

SET_UP_LOCK = int.from_bytes(b"zonekeep")


def require_reachable() -> None:
    """Connect once without the pool, which would try for ten seconds and then hide the reason."""
    if connection.vendor != "postgresql":
        return
    with connection.wrap_database_errors:
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]


def migration_status() -> tuple[bool, bool]:
    """Whether the database is new, and whether it needs migrating."""
    require_reachable()
    executor = MigrationExecutor(connection)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return not executor.loader.applied_migrations, bool(pending)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Web processes that start together take turns."""
    if connection.vendor != "postgresql":
        yield
        return
    require_reachable()
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SET_UP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SET_UP_LOCK])


def apply_pending() -> None:
    if migration_status()[1]:
        call_command("migrate", interactive=False, verbosity=0)


def migrate() -> None:
    with _one_at_a_time():
        is_new, is_behind = migration_status()
        if not is_behind:
            return
        if connection.vendor == "sqlite" and not is_new:
            logger.info("Backed up to %s before upgrading", writing.write_before_migrating())
        apply_pending()


def require_current() -> None:
    """Set up a new database. An old one is left alone, because an older server may be using it."""
    is_new, is_behind = migration_status()
    if is_new:
        migrate()
    elif is_behind:
        raise CommandError(
            "The database is from an older version. Run `zonekeeper serve` once to upgrade it."
        )
