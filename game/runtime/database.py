import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from filelock import FileLock

from game.backups import schema, writing

logger = logging.getLogger(__name__)

SET_UP_LOCK = int.from_bytes(b"zonekeep")


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Processes that start together take turns."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrating.lock"):
            yield
        return
    schema.require_reachable()
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SET_UP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SET_UP_LOCK])


def migrate() -> None:
    with _one_at_a_time():
        is_new, is_behind = schema.migration_status()
        if not is_behind:
            return
        if not is_new:
            back_up_before_upgrade()
        schema.apply_pending()


def back_up_before_upgrade() -> None:
    try:
        logger.info("Backed up to %s before upgrading", writing.write_before_migrating())
    except OSError as error:
        raise CommandError(f"Nothing was upgraded, since no backup could be made first: {error}") from error


def require_current() -> None:
    """Set up a new database. An old one is left alone, because an older server may be using it."""
    # Half-way through another process's set-up, it would pass for an old one.
    with _one_at_a_time():
        is_new, is_behind = schema.migration_status()
    if is_new:
        migrate()
    elif is_behind:
        raise CommandError(
            "The database is from an older version. Run `zonekeeper serve` once to upgrade it."
        )
