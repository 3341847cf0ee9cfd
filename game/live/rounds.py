"""Small jobs that come by the hundred each second. Done together, they find the processor's caches warm."""

import asyncio
import logging
from collections.abc import Callable

logger = logging.getLogger(__name__)

ROUND_SECONDS = 0.1
# So that nothing waits in a small game.
AT_ONCE = 5


class Rounds:
    """Jobs are done in the order in which they came."""

    def __init__(self) -> None:
        self._waiting: list[Callable[[], None]] = []
        self._count = 0

    def do(self, job: Callable[[], None]) -> None:
        if not self._count:
            asyncio.get_running_loop().call_later(ROUND_SECONDS, self._end_round)
        self._count += 1
        self._waiting.append(job)
        if self._count <= AT_ONCE:
            self.hurry()

    def hurry(self) -> None:
        jobs, self._waiting = self._waiting, []
        for job in jobs:
            try:
                job()
            except Exception:
                logger.exception("A socket's message could not be followed")

    def _end_round(self) -> None:
        self._count = 0
        self.hurry()
