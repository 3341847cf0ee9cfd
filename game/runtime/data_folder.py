"""Servers that share a data folder start one after the other, and know of each other."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import FileLock, Timeout


def start_lock() -> FileLock:
    """Held until the server listens, so that the next finds the database made and the port taken."""
    return FileLock(settings.DATA_DIR / "starting.lock")


@contextmanager
def claimed() -> Iterator[bool]:
    """Whether this is the first server on the folder. The system ends the claim however the server ends."""
    lock = FileLock(settings.DATA_DIR / "running.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        is_first = False
    else:
        is_first = True
    try:
        yield is_first
    finally:
        lock.release()
