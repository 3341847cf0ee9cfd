"""Daphne's WebSocket, adjusted for exchanging a few bytes with each of thousands of phones."""

import struct
import time
from collections.abc import Callable
from typing import Any

from autobahn.websocket.types import ConnectionDeny
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet import tcp
from twisted.internet.interfaces import ISSLTransport

_FINAL_TEXT, _FINAL_BINARY, _MASKED = 0x81, 0x82, 0x80
_SHORT = 126


def frame_of(content: str | bytes) -> bytes:
    kind, payload = (_FINAL_TEXT, content.encode()) if isinstance(content, str) else (_FINAL_BINARY, content)
    if len(payload) < _SHORT:
        return struct.pack("!BB", kind, len(payload)) + payload
    if len(payload) < 2**16:
        return struct.pack("!BBH", kind, 126, len(payload)) + payload
    return struct.pack("!BBQ", kind, 127, len(payload)) + payload


def lone_text(data: bytes) -> str | None:
    """The text, if these bytes are exactly one short frame of ASCII from a client, as a fix is."""
    length = len(data) - 6
    if not 0 < length < _SHORT or data[0] != _FINAL_TEXT or data[1] != _MASKED | length:
        return None
    mask = (data[2:6] * (_SHORT // 4 + 1))[:length]
    payload = (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(length)
    return payload.decode() if payload.isascii() else None


class SocketProtocol(WebSocketProtocol):
    # Whether a frame may go straight to the socket: it is plain TCP, and Twisted holds nothing unsent.
    _way_is_clear = False
    _listener: Callable[[str | bytes], None] | None = None

    def connectionMade(self) -> None:
        super().connectionMade()
        if type(self.transport) is tcp.Server:
            self._follow_writing(self.transport)

    def _follow_writing(self, transport: Any) -> None:
        """A transport starts writing when it is given bytes, by anyone, and stops when the last has left."""
        start, stop = transport.startWriting, transport.stopWriting

        def start_writing() -> None:
            self._way_is_clear = False
            start()

        def stop_writing() -> None:
            self._way_is_clear = True
            stop()

        transport.startWriting, transport.stopWriting = start_writing, stop_writing

    def onConnect(self, request: Any) -> Any:
        if settings.SERVES_HTTPS and not ISSLTransport.providedBy(self.transport):
            raise ConnectionDeny(403, "Use wss://")
        return super().onConnect(request)

    def listen(self, listener: Callable[[str | bytes], None]) -> None:
        """It is given each message at once, instead of through a queue and a task."""
        self._listener = listener

    def dataReceived(self, data: bytes) -> None:
        is_between_messages = self.state == self.STATE_OPEN and not (
            self.data or self.current_frame or self.inside_message
        )
        # Autobahn's parser would cost more than all else that is done with a fix.
        if self._listener and is_between_messages and (text := lone_text(data)):
            self._pass_on(text)
        else:
            super().dataReceived(data)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self._listener:
            self._pass_on(payload if isBinary else payload.decode())
        else:
            super().onMessage(payload, isBinary)

    def _pass_on(self, content: str | bytes) -> None:
        self.last_ping = time.time()
        if self._listener and not self.muted:
            self._listener(content)

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        self._listener = None
        super().onClose(wasClean, code, reason)

    def write_frame(self, content: str | bytes) -> None:
        """Frames it itself, since Daphne would hold a snapshot to the size limit meant for clients."""
        if self.state != self.STATE_OPEN:
            return
        frame, transport = frame_of(content), self.transport
        # Twisted would register for the next poll, write, and deregister: three system calls for one.
        if self._way_is_clear and transport.connected:
            try:  # noqa: SIM105 - `suppress` would cost a tenth of a broadcast
                frame = frame[transport.getHandle().send(frame) :]
            except OSError:
                pass  # Twisted meets the same, and waits or hangs up.
        if frame:
            transport.write(frame)
