from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def _require_reachable() -> None:
    """Connect once without the pool, which would try for ten seconds and then hide the reason."""
    with connection.wrap_database_errors:
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]


def migration_status() -> tuple[bool, bool]:
    """Whether the database is new, and whether it needs migrating."""
    if connection.vendor == "postgresql":
        _require_reachable()
    executor = MigrationExecutor(connection)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return not executor.loader.applied_migrations, bool(pending)


def migrate() -> None:
    if migration_status()[1]:
        call_command("migrate", interactive=False, verbosity=0)


def require_current() -> None:
    """Set up a new database. An old one is left alone, because an older server may be using it."""
    is_new, is_behind = migration_status()
    if is_new:
        migrate()
    elif is_behind:
        raise CommandError(
            "The database is from an older version. Run `zonekeeper serve` once to upgrade it."
        )
