"""A database's shape, as its migrations describe it. The code's own models may be ahead of it."""

from typing import Any

from django.core.management import CommandError, call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from game.environment import CONNECTION_PREFIX

Migration = tuple[str, str]


def require_reachable() -> None:
    """Connect once without the pool, which would try for ten seconds and then hide the reason."""
    if connection.vendor != "postgresql":
        return
    with connection.wrap_database_errors:
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]


def has_other_processes() -> bool:
    """Whether another of ours is connected to PostgreSQL, from whichever machine."""
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND starts_with(application_name, %s) "
            "AND application_name <> current_setting('application_name')",
            [CONNECTION_PREFIX],
        )
        return bool(cursor.fetchone()[0])


def migration_status() -> tuple[bool, bool]:
    """Whether the database is new, and whether it needs migrating."""
    require_reachable()
    executor = MigrationExecutor(connection)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return not executor.loader.applied_migrations, bool(pending)


class _Migrate(migrate.Command):
    """Django's own command, since ours would make a backup."""

    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        # A restore is one transaction, and PostgreSQL alters no table that has checks pending.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()


def apply_pending() -> None:
    if migration_status()[1]:
        call_command(_Migrate(), interactive=False, verbosity=0)


def applied() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def unknown(migrations: list[Migration]) -> list[Migration]:
    return sorted(set(migrations) - set(MigrationLoader(None).graph.nodes))


def strangers() -> list[str]:
    """The apps that have been migrated, and are not installed."""
    return sorted({app for app, _name in applied()} - MigrationLoader(None).migrated_apps)


def models_at(migrations: list[Migration]) -> list[type[Model]]:
    """One for each table."""
    state = MigrationLoader(None).project_state(migrations)
    models = state.apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def rebuild(migrations: list[Migration]) -> None:
    """Drop our tables, and make empty ones as these migrations had them."""
    labels = MigrationLoader(None).migrated_apps
    if strangers():
        raise CommandError(
            f"The database holds tables that this version does not know ({', '.join(strangers())}). "
            "Restore into an empty one."
        )
    prefixes = ("django_", *(f"{label}_" for label in labels))
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    # Unlike the command, this makes no permissions or groups: those come from the backup, with their ids.
    executor = MigrationExecutor(connection)
    # Only the last ones: a target that an earlier target has brought along would be taken as a step back.
    needed = {parent.key for key in migrations for parent in executor.loader.graph.node_map[key].parents}
    executor.migrate([key for key in migrations if key not in needed])
