"""Puts a backup in the place of the database and the files: all of it, or nothing."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, transaction

from game.backups import folder, schema
from game.backups.reading import Backup
from world.engine import health
from world.models import Game, Heartbeat


def restore(backup: Backup, *, replace: bool) -> None:
    schema.require_reachable()
    tables = connection.introspection.table_names()
    if not replace and Game._meta.db_table in tables and Game.objects.exists():
        raise CommandError("The database already has games. Add --replace to discard all that it holds.")
    if schema.has_other_processes() or (Heartbeat._meta.db_table in tables and _is_ticking()):
        raise CommandError("A server is running on this database. Stop it first.")
    entries = {name.partition("/")[0] for name in backup.files} | ({"uploads", "games"} if replace else set())
    with tempfile.TemporaryDirectory(
        dir=settings.DATA_DIR, prefix=".restore-", ignore_cleanup_errors=True
    ) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        old.mkdir()
        backup.unpack_files(new)
        # SQLite changes tables inside a transaction only if foreign keys were turned off before it.
        with connection.constraint_checks_disabled(), ExitStack() as files, transaction.atomic():
            _load_database(backup)
            # Outlasts the transaction, so that a failed commit brings the old files back.
            files.enter_context(folder.swapped(sorted(entries), new, old))


def _is_ticking() -> bool:
    """Finds what holds no lock on the data folder, such as a Celery worker."""
    tick = health.last_tick()
    if health.is_stalled(tick):
        return False
    time.sleep(settings.TASK_SCHEDULE["world.tasks.record_tick"] * 1.5)
    return health.last_tick() != tick


def _load_database(backup: Backup) -> None:
    schema.rebuild(backup.migrations)
    models = schema.models_at(backup.migrations)
    if connection.vendor == "postgresql":
        # A migration that adds a foreign key makes it immediate for the rest of the transaction.
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    for model in models:
        backup.load_table(model)
    # Now and not at the commit: PostgreSQL alters no table that has checks pending.
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    schema.apply_pending()
