"""A download that is made as it is sent."""

from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from django.db import close_old_connections
from django.http import StreamingHttpResponse

# Of their own, so that downloads cannot take the threads that answer players.
_THREADS = ThreadPoolExecutor(2, "download")


class StreamedResponse(StreamingHttpResponse):
    """Under ASGI, Django would gather all the chunks before it sent one.

    Each may be made in another thread, so none may leave a cursor or a transaction open for the next.
    """

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunks, fetch = iter(self), sync_to_async(_next_of, thread_sensitive=False, executor=_THREADS)
        while (chunk := await fetch(chunks)) is not None:
            yield chunk


def _next_of(chunks: Iterator[bytes]) -> bytes | None:
    try:
        return next(chunks, None)
    finally:
        close_old_connections()
