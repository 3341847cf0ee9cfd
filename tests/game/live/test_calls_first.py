import asyncio
import threading

from django.http import HttpResponse

from game.runtime.handler import PooledHandler
from tests.support.services import PATIENCE_SECONDS


def test_a_call_for_help_passes_requests_that_fill_every_thread(monkeypatch):
    handler, called, answered = PooledHandler(), threading.Event(), []

    def respond(scope, body):
        body.close()
        if scope["path"] == "/api/sos":
            called.set()
        answered.append(called.wait(PATIENCE_SECONDS))
        return HttpResponse()

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        pass

    async def ask():
        paths = ["/api/trail"] * 30 + ["/api/sos"]
        await asyncio.gather(*(handler.handle({"path": path}, receive, send) for path in paths))

    monkeypatch.setattr(handler, "_respond", respond)
    asyncio.run(ask())
    assert answered == [True] * 31
