"""What /healthz reports: the database, the disk, Redis, the backups and the age of the last tick."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import datetime
from typing import Any

import redis
from django.conf import settings
from django.db import Error, connection
from django.db.models import Max
from django.utils import timezone

from game import backup_record, disk
from game.certificate_state import served
from world.db import outages
from world.engine import health
from world.models.jobs import shown_games

PATIENCE_SECONDS = 2
# A probe on a connection that died in silence may never return.
ABANDON_SECONDS = 15

_started = time.monotonic()


def note_start() -> None:
    """From now, the first tick has as long to come as any other."""
    global _started
    _started = time.monotonic()


class Probe:
    """Asks on a thread of its own, so a hung service cannot hang the answer. Callers share a question."""

    def __init__(self, question: Callable[[], Any]) -> None:
        self._question = question
        self._lock = threading.Lock()
        self._answer: Future[Any] | None = None
        self._asked = 0.0

    def ask(self) -> Future[Any]:
        with self._lock:
            if not self._answer or self._answer.done() or time.monotonic() - self._asked > ABANDON_SECONDS:
                self._answer, self._asked = Future(), time.monotonic()
                threading.Thread(target=self._run, args=[self._answer], daemon=True).start()
            return self._answer

    def _run(self, answer: Future[Any]) -> None:
        try:
            answer.set_result(self._question())
        except Exception as error:
            answer.set_exception(error)


def _read_tick() -> datetime | None:
    try:
        return health.last_tick()
    finally:
        connection.close()


def _ping_redis() -> None:
    timeouts = {"socket_connect_timeout": PATIENCE_SECONDS, "socket_timeout": PATIENCE_SECONDS}
    with redis.Redis.from_url(settings.REDIS_URL, **timeouts) as client:
        client.ping()


_database, _redis = Probe(_read_tick), Probe(_ping_redis)


def _refuses_writes(tick: datetime | None) -> bool:
    """A quota or a broken disk shows only in a write that fails. A later tick is one that did not."""
    failed = outages.last_failed_write
    return failed is not None and (tick is None or failed > tick)


def backup_problem() -> str:
    if not settings.BACKUP_MINUTES:
        return ""
    record = backup_record.read()
    # A failure says more.
    if record.problem != backup_record.FAILED and _is_backup_overdue(record):
        return backup_record.OVERDUE
    return record.problem


def _is_backup_overdue(record: backup_record.Record) -> bool:
    return backup_record.is_overdue(record, time.monotonic() - _started)


def _certificate_ends_too_soon() -> bool:
    if served.kind != "own" and not served.problem:
        return False
    return served.ends_too_soon(shown_games().filter(ended_at=None).aggregate(last=Max("ends_at"))["last"])


def report() -> dict[str, Any]:
    """It is public, so it names what failed and never quotes an error."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    pong = _redis.ask() if settings.REDIS_URL else None
    problems, tick = [], None
    try:
        # SQLite's readers never wait.
        tick = (
            health.last_tick() if connection.vendor == "sqlite" else _database.ask().result(PATIENCE_SECONDS)
        )
    except (Error, TimeoutError):
        problems.append("database")
    else:
        if health.is_stalled(tick) and time.monotonic() - _started > health.STALLED_AFTER.total_seconds():
            problems.append("tick")
    if disk.is_full() or ("database" not in problems and _refuses_writes(tick)):
        problems.append("disk")
    if _is_backup_overdue(backup_record.read()):
        problems.append("backup")
    if pong:
        try:
            pong.result(max(deadline - time.monotonic(), 0))
        except (redis.RedisError, OSError):
            problems.append("redis")
    now = timezone.now()
    return {
        "status": "unwell" if problems else "ok",
        "problems": problems,
        # These do not make it unwell: a supervisor's restart would cure nothing.
        "warnings": ["certificate"] if "database" not in problems and _certificate_ends_too_soon() else [],
        "tickAgeSeconds": round((now - tick).total_seconds(), 1) if tick else None,
        "time": now,
    }
