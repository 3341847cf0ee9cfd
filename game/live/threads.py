import asyncio
from collections.abc import Callable
from contextvars import Context
from typing import Any, TypeVar

from django.db import close_old_connections, connection, connections

from game.live.pools import Pool

Result = TypeVar("Result")

# PostgreSQL's threads spend their time waiting for it, so there they all run at once.
PATIENCE_SECONDS = 0.025 if connection.vendor == "sqlite" else 0

# Channels' own helper has one thread for all sockets. These are separate so that neither
# a wave of sign-ins nor a writer waiting for the lock can hold up the maps.
HUBS = Pool(2, "hub", PATIENCE_SECONDS)
SIGN_INS = Pool(2, "sign-in", PATIENCE_SECONDS)
TASKS = Pool(8, "task", PATIENCE_SECONDS)
REQUESTS = Pool(12, "request", PATIENCE_SECONDS)
# After an outage all phones send their trails at once, and a call for help must not queue behind them.
CALLS = Pool(2, "call", PATIENCE_SECONDS)


async def in_thread(pool: Pool, work: Callable[..., Result], *args: Any) -> Result:
    def run() -> Result:
        try:
            return work(*args)
        finally:
            close_old_connections()

    return await pool.run(run)


def dismiss_idle() -> None:
    for pool in (HUBS, SIGN_INS, TASKS, REQUESTS, CALLS):
        pool.dismiss_idle(connections.close_all)


_running: set[asyncio.Task[None]] = set()


def start_task(coroutine: Any) -> asyncio.Task[None]:
    """A task that outlives the request that started it, and shares none of its context."""
    task: asyncio.Task[None] = asyncio.create_task(coroutine, context=Context())
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task
