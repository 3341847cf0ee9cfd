"""Sends a long answer no faster than its reader takes it. Daphne alone would buffer all the rest."""

import asyncio
from contextlib import suppress
from typing import Any

from twisted.web.http import Request

# Nothing tells of a reader who has gone.
LOOK_SECONDS = 0.05


class _Valve:
    """A push producer, which Twisted shuts while the socket's buffer is full."""

    def __init__(self) -> None:
        self.opened = asyncio.Event()
        self.opened.set()

    def pauseProducing(self) -> None:
        self.opened.clear()

    def resumeProducing(self) -> None:
        self.opened.set()

    stopProducing = pauseProducing


class _ReaderGone(Exception):
    pass


async def paced(application: Any, scope: Any, receive: Any, send: Any) -> None:
    # Daphne's `send` is bound to its request. Other servers make `send` wait by themselves.
    request: Any = next(iter(getattr(send, "args", ())), None)
    if not isinstance(request, Request):
        await application(scope, receive, send)
        return
    valve = _Valve()

    async def send_when_wanted(message: Any) -> None:
        if not message.get("more_body"):
            if request.producer is valve and request.channel:
                request.unregisterProducer()
        elif request.channel and request.producer is None:
            request.registerProducer(valve, streaming=True)
        await send(message)
        while message.get("more_body"):
            if request.channel is None:
                raise _ReaderGone
            if valve.opened.is_set():
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(valve.opened.wait(), LOOK_SECONDS)

    with suppress(_ReaderGone):
        await application(scope, receive, send_when_wanted)
