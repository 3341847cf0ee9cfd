"""Tells a full disk or an absent database from a bug. An outage gets one log line, and no traceback."""

import errno
import logging
from datetime import datetime

from django.db import InterfaceError, OperationalError
from django.utils import timezone

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
POSTGRESQL_DISK_FULL = "53100"

# When the disk last refused this process a transaction.
last_failed_write: datetime | None = None


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    return isinstance(error, OperationalError | InterfaceError)


def is_full_disk(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    state = getattr(getattr(error, "__cause__", None), "sqlstate", None)
    return state == POSTGRESQL_DISK_FULL or _sqlite_name(error) == "SQLITE_FULL"


def note_if_disk_failed(error: BaseException) -> None:
    global last_failed_write
    if is_full_disk(error) or _sqlite_name(error).startswith(("SQLITE_IOERR", "SQLITE_READONLY")):
        last_failed_write = timezone.now()


def _sqlite_name(error: BaseException | None) -> str:
    return getattr(getattr(error, "__cause__", None), "sqlite_errorname", None) or ""


def describe(error: BaseException) -> str:
    return f"The database or the disk cannot be used: {' '.join(str(error).split())}"


def in_one_line(record: logging.LogRecord) -> bool:
    """A filter for the loggers that report whatever was raised."""
    error = record.exc_info[1] if record.exc_info else None
    if error and is_outage(error):
        record.msg, record.args, record.exc_info = describe(error), (), None
    return True
