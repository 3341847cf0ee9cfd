from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def migration_status() -> tuple[bool, bool]:
    """Whether the database is new, and whether it needs migrating."""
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
