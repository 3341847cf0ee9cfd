"""Tells whoever waits for long work how far it has got. Short work says nothing."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

Row = TypeVar("Row")

INTERVAL_SECONDS = 1.0
BATCH_SIZE = 1000


class Step(NamedTuple):
    what: str
    done: int = 0
    total: int = 0

    def __str__(self) -> str:
        return f"{self.what}: {self.done} / {self.total}" if self.total else f"{self.what}..."


class Progress:
    def __init__(self, show: Callable[[Step], object]) -> None:
        self._show = show
        self._shown_at = time.monotonic()

    def tell(self, what: str, done: int, total: int) -> None:
        if time.monotonic() - self._shown_at >= INTERVAL_SECONDS:
            self._show(Step(what, done, total))
            self._shown_at = time.monotonic()

    def batches(self, what: str, rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
        for start in range(0, len(rows), BATCH_SIZE):
            self.tell(what, start, len(rows))
            yield rows[start : start + BATCH_SIZE]

    def each(self, what: str, rows: Sequence[Row]) -> Iterator[Row]:
        for batch in self.batches(what, rows):
            yield from batch

    @contextmanager
    def busy(self, what: str) -> Iterator[None]:
        """For work that cannot count its steps."""
        timer = threading.Timer(INTERVAL_SECONDS, self._show, [Step(what)])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


SILENT = Progress(lambda step: None)
_current: ContextVar[Progress] = ContextVar("progress", default=SILENT)


def current() -> Progress:
    return _current.get()


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """For the batches of actions, which do not know who waits for them."""
    token = _current.set(progress)
    try:
        yield
    finally:
        _current.reset(token)
