"""Two servers that only broadcast, to set Zonekeeper beside. A request's path goes to every socket."""

import asyncio
import json
import sys
from http import HTTPStatus
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings
from websockets.asyncio.server import broadcast, serve

from tests.support.services import HOST


def frame_for(path: str) -> str:
    return json.dumps([{"type": "marker.disappear", "id": path.strip("/")}])


class StockConsumer(AsyncWebsocketConsumer):
    groups = ("all",)

    async def relay(self, event: dict[str, str]) -> None:
        await self.send(event["text"])


async def stock_application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        return await StockConsumer.as_asgi()(scope, receive, send)
    await get_channel_layer().group_send("all", {"type": "relay", "text": frame_for(scope["path"])})
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body"})


def run_stock(port: int, redis_url: str) -> None:
    layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [redis_url]}}
    settings.configure(CHANNEL_LAYERS={"default": layer})
    # Importing Daphne installs its event loop.
    from daphne.server import Server

    endpoint = f"tcp:port={port}:interface={HOST}:backlog=2048"
    Server(stock_application, [endpoint], websocket_handshake_timeout=60).run()


async def run_bare(port: int) -> None:
    def answer(connection: Any, request: Any) -> Any:
        if request.path == "/ws/pda/":
            return None
        broadcast(server.connections, frame_for(request.path))
        return connection.respond(HTTPStatus.OK, "")

    async with serve(
        lambda socket: socket.wait_closed(), HOST, port, process_request=answer, backlog=2048
    ) as server:
        await server.serve_forever()


if __name__ == "__main__":
    if len(sys.argv) > 2:
        run_stock(int(sys.argv[1]), sys.argv[2])
    else:
        asyncio.run(run_bare(int(sys.argv[1])))
