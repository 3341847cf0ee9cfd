"""Threads that take a job beside the running ones only when those are slow.

SQLite's driver gives up the interpreter for every value that it reads, so threads that run together spend
their time handing it over. Each also has a connection, whose cache the others' commits empty.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context
from time import monotonic
from typing import Any, TypeVar

Result = TypeVar("Result")


class Pool:
    """One thread serves the queue. Once its job has taken `patience` seconds, another takes over."""

    def __init__(self, size: int, name: str, patience: float) -> None:
        self._name, self._patience = name, patience
        self._jobs: deque[tuple[Future[Any], Callable[[], Any]]] = deque()
        # The last to have worked is the first to be asked.
        self._idle = [ThreadPoolExecutor(1, name) for _ in range(size)]
        self._serving: ThreadPoolExecutor | None = None
        self._since = 0.0
        self._guard = threading.Lock()
        self._watching: asyncio.Task[None] | None = None

    async def run(self, job: Callable[[], Result]) -> Result:
        outcome: Future[Result] = Future()
        self._jobs.append((outcome, job))
        if not self._call_thread() and self._patience and (not self._watching or self._watching.done()):
            self._watching = asyncio.create_task(self._watch(), context=Context())
        return await asyncio.wrap_future(outcome)

    def dismiss_idle(self, last_job: Callable[[], None]) -> None:
        """Ends the threads that only a rush needs, with all that they hold. New ones start when asked."""
        with self._guard:
            dismissed = self._idle[:-1]
            self._idle[:-1] = [ThreadPoolExecutor(1, self._name) for _ in dismissed]
        for thread in dismissed:
            thread.submit(last_job)
            thread.shutdown()

    async def _watch(self) -> None:
        while self._jobs:
            await asyncio.sleep(self._patience / 2)
            self._call_thread()

    def _call_thread(self) -> bool:
        with self._guard:
            if not (self._jobs and self._idle and self._is_unserved()):
                return False
            thread = self._idle.pop()
            first = self._take_job(thread)
        thread.submit(self._serve, thread, first)
        return True

    def _is_unserved(self) -> bool:
        return self._serving is None or monotonic() - self._since >= self._patience

    def _take_job(self, thread: ThreadPoolExecutor) -> tuple[Future[Any], Callable[[], Any]]:
        self._serving, self._since = thread, monotonic()
        return self._jobs.popleft()

    def _serve(self, thread: ThreadPoolExecutor, taken: tuple[Future[Any], Callable[[], Any]]) -> None:
        while True:
            _do(*taken)
            with self._guard:
                if self._serving is thread:
                    self._serving = None
                if not (self._jobs and self._is_unserved()):
                    self._idle.append(thread)
                    return
                taken = self._take_job(thread)


def _do(outcome: Future[Result], job: Callable[[], Result]) -> None:
    if outcome.set_running_or_notify_cancel():
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)
