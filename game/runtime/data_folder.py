"""Servers that share a data folder start one after the other, and know of each other.

Each holds a lock of its own, which the system frees however it ends, and not while it is only suspended.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock, Timeout


def start_lock() -> FileLock:
    """Held until the server listens, so that the next finds the database made and the port taken."""
    return FileLock(settings.DATA_DIR / "starting.lock")


@contextmanager
def claimed() -> Iterator[bool]:
    """Whether this is the first server on the folder."""
    with ExitStack() as held:
        for number in count(1):
            if _take(held, settings.DATA_DIR / ("running.lock" if number == 1 else f"running-{number}.lock")):
                yield number == 1
                return


@contextmanager
def without_servers() -> Iterator[None]:
    """Refuses if one runs on the folder, and lets none start until the block ends."""
    with ExitStack() as held:
        if not (
            _take(held, Path(start_lock().lock_file))
            and all(_take(held, path) for path in list(settings.DATA_DIR.glob("running*.lock")))
        ):
            raise CommandError("A server is running on this data folder, or is suspended. Stop it first.")
        yield


def _take(held: ExitStack, path: Path) -> bool:
    try:
        held.enter_context(FileLock(path, timeout=0))
    except Timeout:
        return False
    return True
