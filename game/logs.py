"""Log formats. In neither can users' text forge a line, or a path give away a token."""

import json
import logging
import logging.handlers
import queue
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

TOKEN = re.compile(r"(/(?:join|actor)/|(?<!/admin)/crew/|[?&]token=)[^/\s'\"&?]+")
# A tracker app puts its key and a position there.
TRACKER_QUERY = re.compile(r"(/track/[^\s?]*\?)\S+")
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def _redact(text: str) -> str:
    return TOKEN.sub(r"\1[token]", TRACKER_QUERY.sub(r"\1[query]", text))


class PlainFormatter(logging.Formatter):
    """Only a record's first line starts at the margin."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        text = _redact(super().format(record)).replace("\n", "\n  ")
        return CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


class JsonFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        # Python would print its warnings between our lines.
        logging.captureWarnings(True)

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _redact(record.getMessage()),
        }
        if status := getattr(record, "status_code", None):
            entry["status"] = status
        if record.exc_info:
            entry["exception"] = _redact(self.formatException(record.exc_info))
        return json.dumps(entry, default=str)


class _Queued(logging.handlers.QueueHandler):
    def prepare(self, record: logging.LogRecord) -> logging.LogRecord:
        return record


@contextmanager
def never_blocking() -> Iterator[None]:
    """A Windows console takes no output while text in it is selected, and whoever logs would wait."""
    handlers, waiting = logging.root.handlers, queue.SimpleQueue[logging.LogRecord]()
    writer = logging.handlers.QueueListener(waiting, *handlers, respect_handler_level=True)
    writer.start()
    logging.root.handlers = [_Queued(waiting)]
    try:
        yield
    finally:
        logging.root.handlers = handlers
        writer.stop()


@contextmanager
def held_back() -> Iterator[None]:
    """Records wait until the block ends."""
    handlers, waiting = list(logging.root.handlers), list[logging.LogRecord]()

    def keep(record: logging.LogRecord) -> bool:
        if not waiting or waiting[-1] is not record:
            waiting.append(record)
        return False

    for handler in handlers:
        handler.addFilter(keep)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(keep)
        for record in waiting:
            logging.root.handle(record)
