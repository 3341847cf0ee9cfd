"""What every live socket does: frames of queued messages, ping and pong, and the Origin check."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache, partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.http import parse_cookie
from django.utils import timezone

from game.live import threads
from game.live.rounds import Rounds
from world.access.rates import Bucket, Rate
from world.engine.things import encode

PING_EVERY = timedelta(seconds=10)
# Daphne buffers without bound for a client that does not read; a pong shows that it does.
PONG_WITHIN = timedelta(seconds=30)
MAX_MESSAGE_CHARACTERS = 2000
# A phone sends one fix a second, and after a stall all that it had queued.
MESSAGES = Rate(per_second=20, burst=300)

# Below this, gzip saves less than it costs.
COMPRESS_FROM_CHARACTERS = 1500
GZIP_LEVEL, GZIP_FORMAT = 3, 31

# The ASGI extension by which our own server offers to write and to read past its layers.
DIRECT = "zonekeeper.direct"

SIGNED_OUT = 4401
SILENT = 4408
REPLACED = 4409
TOO_LARGE = 4413
TOO_FAST = 4429
OUT_OF_STEP = 4500

_ROUNDS = Rounds()


class LiveSocket(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.queued: list[str] = []
        self.close_code: int | None = None
        self.begun = self.closed = self.takes_gzip = False
        self.max_characters = MAX_MESSAGE_CHARACTERS
        self.last_ping = self.last_pong = timezone.now()
        self._allowance = Bucket(MESSAGES)
        self._write: Callable[[str | bytes], None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Listens to its socket alone: the hub subscribes to the channel layer once, for all.

        Channels would start a task for each message, and queue it behind its one database thread.
        """
        self.scope, self.base_send = scope, send
        if direct := scope.get("extensions", {}).get(DIRECT):
            self._write = direct["write"]
            direct["listen"](lambda raw: _ROUNDS.do(partial(self._hear_directly, raw)))
        with suppress(StopConsumer):
            while True:
                message = await receive()
                await getattr(self, get_handler_name(message))(message)

    def header(self, name: bytes) -> str:
        return next((value.decode("latin-1") for key, value in self.scope["headers"] if key == name), "")

    def parameter(self, name: str) -> str:
        return parse_qs(self.scope["query_string"].decode("latin-1")).get(name, [""])[0]

    def session(self) -> SessionStore:
        return SessionStore(parse_cookie(self.header(b"cookie")).get(settings.SESSION_COOKIE_NAME))

    def is_from_our_page(self) -> bool:
        """Browsers send cookies with a socket that any site opens; only the Origin tells."""
        if settings.PUBLIC_URL and self.header(b"origin").lower() == settings.PUBLIC_URL:
            return True
        try:
            origin = urlsplit(self.header(b"origin")).netloc.lower()
        except ValueError:
            return False
        return bool(origin) and origin == self.header(b"host").lower()

    def begin(self, snapshot: str) -> None:
        """Nothing is sent until now, so that the snapshot is always first."""
        self.queued.insert(0, snapshot)
        self.begun = True

    def flush_soon(self) -> None:
        if self.close_code or not self._write:
            threads.start_task(self.flush())
        elif self.begun and self.queued and not self.closed:
            self._write(self._take_frame())

    async def flush(self) -> None:
        """Messages are queued in step with the state and leave in that order, whoever flushes."""
        if self.closed:
            return
        if self.close_code:
            self.closed = True
            await self.close(self.close_code)
        elif self.begun and self.queued:
            frame = self._take_frame()
            if self._write:
                self._write(frame)
            else:
                await self.base_send(
                    {"type": "websocket.send", "text" if isinstance(frame, str) else "bytes": frame}
                )

    def _take_frame(self) -> str | bytes:
        text = f"[{','.join(self.queued)}]"
        self.queued.clear()
        return _gzipped_frame(text) if self.takes_gzip and len(text) >= COMPRESS_FROM_CHARACTERS else text

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        self._hear(text_data or bytes_data or "")
        await self.flush()

    async def websocket_disconnect(self, message: Any) -> None:
        # Its last words still count.
        _ROUNDS.hurry()
        # Channels would first queue behind its one database thread, which these sockets never use.
        await self.disconnect(message["code"])
        raise StopConsumer

    def _hear_directly(self, raw: str | bytes) -> None:
        self._hear(raw)
        self.flush_soon()

    def _hear(self, raw: str | bytes) -> None:
        if self.closed or self.close_code:
            return
        if len(raw) > self.max_characters:
            self.close_code = TOO_LARGE
        elif not self._allowance.take():
            self.close_code = TOO_FAST
        else:
            try:
                self.on_message(_parse(raw))
            except ValueError as error:
                self.queued.append(encode({"type": "error", "code": "INVALID", "message": str(error)}))

    def on_message(self, message: dict[str, Any]) -> None:
        if message.get("type") != "pong":
            raise ValueError("Unknown message type.")
        self.last_pong = timezone.now()


def keep_alive(sockets: Iterable[LiveSocket], now: datetime) -> Iterator[LiveSocket]:
    """Pings some and gives up on the silent. Yields all that have something to flush."""
    pinged_by, heard_since = now - PING_EVERY, now - PONG_WITHIN
    ping = encode({"type": "ping", "time": now.isoformat()})
    for socket in sockets:
        if socket.last_pong < heard_since:
            socket.close_code = SILENT
        elif socket.last_ping <= pinged_by:
            socket.last_ping = now
            socket.queued.append(ping)
        if socket.queued or socket.close_code:
            yield socket


def gzipped(content: bytes) -> bytes:
    return zlib.compress(content, GZIP_LEVEL, GZIP_FORMAT)


@lru_cache(maxsize=1)
def _gzipped_frame(text: str) -> bytes:
    return gzipped(text.encode())


def _parse(raw: str | bytes) -> dict[str, Any]:
    try:
        message = json.loads(raw)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise ValueError("Send one JSON object a frame.")
    return message
