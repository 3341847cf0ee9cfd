import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from django.db import DatabaseError, connection, transaction

from world.db import outages

# After this a writer goes on without its turn, and SQLite's own timeout decides.
QUEUE_SECONDS = 2
# SQLite's longest nap.
LONGEST_GAP_SECONDS = 0.1
# After this a writer leaves its line, since the database itself seems stuck.
LINE_SECONDS = 10

_turn = threading.Lock()
_lines: dict[int, threading.Lock] = {}
_goes_first: ContextVar[bool] = ContextVar("goes_first", default=False)


@contextmanager
def write_transaction() -> Iterator[None]:
    """`atomic`, for which this process's threads queue when the database has one writer in all.

    Left to itself, SQLite has them poll with ever longer naps, in which a sweep starts its next batch.
    """
    with ExitStack() as stack:
        # An open transaction already is the writer, and whoever has the turn waits for it.
        must_queue = connection.vendor == "sqlite" and not connection.in_atomic_block
        if must_queue and _turn.acquire(timeout=QUEUE_SECONDS):
            stack.callback(_turn.release)
        try:
            with transaction.atomic():
                yield
        except DatabaseError as error:
            outages.note_if_disk_failed(error)
            raise


@contextmanager
def in_line(game_id: int) -> Iterator[None]:
    """For taking a game's lock. One thread of this process waits for it, and any that is `going_first`."""
    line = _lines.setdefault(game_id, threading.Lock())
    # Those behind it could hold all the pool's connections.
    connection.ensure_connection()
    with ExitStack() as stack:
        # The head of the line may be waiting for an open transaction.
        if not (_goes_first.get() or connection.in_atomic_block) and line.acquire(timeout=LINE_SECONDS):
            stack.callback(line.release)
        yield


@contextmanager
def going_first() -> Iterator[None]:
    token = _goes_first.set(True)
    try:
        yield
    finally:
        _goes_first.reset(token)


def make_way(held_seconds: float) -> None:
    """Between two transactions of one task. PostgreSQL queues those who wait.

    SQLite's writers in other processes poll, with naps of up to a third of the time that they have waited.
    """
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(held_seconds / 3, LONGEST_GAP_SECONDS))
