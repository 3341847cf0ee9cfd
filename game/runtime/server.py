"""Runs Daphne in this process."""

import asyncio
import socket
from collections.abc import Callable
from typing import Any

import redis
from autobahn.websocket.types import ConnectionDeny
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from django.core.management import CommandError
from twisted.internet.interfaces import ISSLTransport

from game.asgi import application
from game.https.contexts import Certificate
from game.https.listener import TlsOrPlain
from game.live import threads
from game.runtime import background
from game.runtime.workers import Workers
from world import positions

# Of what a client sends. Ours are a hundred bytes or so.
MAX_MESSAGE_BYTES = 16 * 1024


class SocketProtocol(WebSocketProtocol):
    def onConnect(self, request: Any) -> Any:
        if settings.SERVES_HTTPS and not ISSLTransport.providedBy(self.transport):
            raise ConnectionDeny(403, "Use wss://")
        return super().onConnect(request)

    def sendMessage(self, *args: Any, **kwargs: Any) -> None:
        """Daphne holds both directions to one size limit, which a large field's snapshot would pass."""
        self.maxMessagePayloadSize = 0
        try:
            super().sendMessage(*args, **kwargs)
        finally:
            self.maxMessagePayloadSize = MAX_MESSAGE_BYTES


class GameServer(Server):
    certificate: Certificate | None = None

    def listen_success(self, port: Any) -> None:
        if self.certificate:
            port.factory = TlsOrPlain(port.factory, self.certificate)
        super().listen_success(port)


def require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error}. "
            "If Zonekeeper is not already running, choose another with --port."
        ) from error


def require_redis() -> None:
    """Celery would try for ever, while the server looked well and no timer fired."""
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=5, socket_timeout=5) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise CommandError(
            f"Redis cannot be used: {error}\nCheck REDIS_URL, or unset it to run in one process."
        ) from error


def run(host: str, port: int, certificate: Certificate | None, on_ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C."""
    workers = Workers()

    def start() -> None:
        server.ws_factory.protocol = SocketProtocol
        background.ensure_started()
        if settings.REDIS_URL:
            threads.start_task(workers.keep_running())
        on_ready()

    interface = host.replace(":", r"\:")
    server = GameServer(
        application,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=2048"],
        # An event may outlast Daphne's default of a day.
        websocket_timeout=-1,
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        ready_callable=lambda: asyncio.get_event_loop().call_soon(start),
    )
    server.certificate = certificate
    try:
        server.run()
    finally:
        workers.stop()
    if server.abort_start:
        raise CommandError(f"Cannot listen on {host}, port {port}.")
    positions.save_batch()
