from typing import Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import FileResponse
from django.urls import ResolverMatch, set_script_prefix

from game.live import threads
from world.db.transactions import going_first

CALL_FOR_HELP = "/api/sos"


class PooledHandler(ASGIHandler):
    """Runs all of a request in one go, on a lasting thread.

    Django would start a thread, and so a database connection, for each request, and return to the
    event loop between middleware: each time behind whatever broadcast is going out.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._fixed_routes: dict[str, ResolverMatch] = {}

    def resolve_request(self, request: Any) -> ResolverMatch:
        """Django tries hundreds of patterns in turn. A route with no parameters need be found only once."""
        match = self._fixed_routes.get(request.path_info) or super().resolve_request(request)
        if match.route == request.path_info[1:] and not match.kwargs:
            self._fixed_routes[request.path_info] = match
        request.resolver_match = match
        return match

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        if scope["path"] == CALL_FOR_HELP:
            response = await threads.in_thread(threads.CALLS, going_first()(self._respond), scope, body)
        else:
            response = await threads.in_thread(threads.REQUESTS, self._respond, scope, body)
        try:
            await self.send_response(response, send)
        finally:
            if response.streaming:
                await threads.in_thread(threads.REQUESTS, response.close)

    def _respond(self, scope: Any, body: Any) -> Any:
        set_script_prefix(get_script_prefix(scope))
        signals.request_started.send(sender=type(self), scope=scope)
        with body:
            request, refusal = self.create_request(scope, body)
            response: Any = refusal if request is None else self.get_response(request)
        if isinstance(response, FileResponse):
            response.block_size = self.chunk_size
        if not response.streaming:
            response.close()
        return response
