"""Tells a full disk or an absent database from a bug. An outage gets one log line, and no traceback."""

import errno
import logging

from django.db import InterfaceError, OperationalError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    return isinstance(error, OperationalError | InterfaceError)


def describe(error: BaseException) -> str:
    return f"The database or the disk cannot be used: {' '.join(str(error).split())}"


def in_one_line(record: logging.LogRecord) -> bool:
    """A filter for the loggers that report whatever was raised."""
    error = record.exc_info[1] if record.exc_info else None
    if error and is_outage(error):
        record.msg, record.args, record.exc_info = describe(error), (), None
    return True
