import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import Any, TypeVar

from django.db import close_old_connections

Result = TypeVar("Result")

# Channels' own helper has one thread for all sockets. These are separate so that neither
# a wave of sign-ins nor a writer waiting for the lock can hold up the maps.
HUBS = ThreadPoolExecutor(2, "hub")
SIGN_INS = ThreadPoolExecutor(2, "sign-in")
TASKS = ThreadPoolExecutor(8, "task")
REQUESTS = ThreadPoolExecutor(12, "request")


async def in_thread(pool: ThreadPoolExecutor, work: Callable[..., Result], *args: Any) -> Result:
    def run() -> Result:
        try:
            return work(*args)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(pool, run)


_running: set[asyncio.Task[None]] = set()


def start_task(coroutine: Any) -> asyncio.Task[None]:
    """A task that outlives the request that started it, and shares none of its context."""
    task: asyncio.Task[None] = asyncio.create_task(coroutine, context=Context())
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task
