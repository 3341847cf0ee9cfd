"""Runs Daphne in this process."""

import asyncio
import errno
import mimetypes
import socket
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import redis
from daphne.server import Server
from django.conf import settings
from django.core.management import CommandError

from game import garbage
from game.guards.early_refusal import LimitedHttpFactory
from game.https.challenges import why_not_bound
from game.https.contexts import Certificate
from game.https.listener import TlsOrPlain
from game.live import threads
from game.live.sockets import DIRECT
from game.runtime import background
from game.runtime.open_files import allow_many_sockets
from game.runtime.protocol import SocketProtocol
from game.runtime.workers import Workers
from world.tracking import positions

# Of what a client sends. Ours are a hundred bytes or so.
MAX_MESSAGE_BYTES = 16 * 1024


class GameServer(Server):
    certificate: Certificate | None = None

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, SocketProtocol):
            scope["extensions"] = {DIRECT: {"write": protocol.write_frame, "listen": protocol.listen}}
        return super().create_application(protocol, scope)

    def listen_success(self, port: Any) -> None:
        port.factory = LimitedHttpFactory(self)
        if self.certificate:
            port.factory = TlsOrPlain(port.factory, self.certificate)
        super().listen_success(port)


def require_free_port(host: str, port: int, *, is_first_server: bool = True) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        if not is_first_server and getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Zonekeeper is already running on the data folder {settings.DATA_DIR}, "
                f"and port {port} is taken. Use that server, or stop it first."
            ) from error
        if isinstance(error, PermissionError):
            raise CommandError(why_not_bound(port, error, "--port")) from error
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


def _name_picture_types() -> None:
    """Windows takes them from its registry, where any program may write. WhiteNoise has its own table."""
    for extension, kind in {
        "png": "png",
        "jpg": "jpeg",
        "jpeg": "jpeg",
        "gif": "gif",
        "webp": "webp",
    }.items():
        mimetypes.add_type(f"image/{kind}", f".{extension}")


def _choose_temporary_folder() -> None:
    """Python chooses by writing a file, and on a full disk would say that there is no such folder."""
    try:
        tempfile.gettempdir()
    except FileNotFoundError:
        tempfile.tempdir = str(settings.DATA_DIR)


def _share_the_interpreter() -> None:
    # Each query gives up the interpreter lock, and by default waits 5 ms for a busy loop to hand it back.
    sys.setswitchinterval(0.0005)
    garbage.prepare()


def run(
    application: Callable[..., Any],
    host: str,
    port: int,
    certificate: Certificate | None,
    web_only: bool,
    on_ready: Callable[[], None],
) -> None:
    """Serve until Ctrl-C."""
    workers = Workers()

    def start() -> None:
        server.ws_factory.protocol = SocketProtocol
        background.ensure_started()
        if settings.REDIS_URL and not web_only:
            threads.start_task(workers.keep_running())
        on_ready()

    interface = host.replace(":", r"\:")
    server = GameServer(
        application,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=2048"],
        # An event may outlast Daphne's default of a day.
        websocket_timeout=-1,
        # The sockets have pings of their own.
        ping_interval=3600,
        # After a restart every phone knocks at once, and the last must wait its turn.
        websocket_handshake_timeout=30,
        websocket_connect_timeout=30,
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        websocket_max_frame_size=MAX_MESSAGE_BYTES,
        ready_callable=lambda: asyncio.get_event_loop().call_soon(start),
    )
    server.certificate = certificate
    _share_the_interpreter()
    allow_many_sockets()
    _name_picture_types()
    _choose_temporary_folder()
    try:
        server.run()
    finally:
        workers.stop()
    if server.abort_start:
        raise CommandError(f"Cannot listen on {host}, port {port}.")
    positions.save_batch()
