from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest

from game.live import threads


class PooledHandler(ASGIHandler):
    """Runs a request's middleware and view in one go, on a lasting thread.

    Django would start a thread, and so a database connection, for each request, and return to the
    event loop between middleware: each time behind whatever broadcast is going out.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> Any:
        return await threads.in_thread(threads.REQUESTS, self.get_response, request)
