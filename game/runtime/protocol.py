"""Daphne's WebSocket, adjusted for exchanging a few bytes with each of thousands of phones."""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from autobahn.websocket.types import ConnectionDeny
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet import tcp
from twisted.internet.interfaces import ISSLTransport

# The first byte of a frame that is a whole text, and the bit of the second which says that it is masked.
WHOLE_TEXT, MASKED = 0x81, 0x80
# From this length on, two more bytes give it.
LONG = 126
LONGEST_SHORT = 500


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
        """A fix comes as one short frame of plain text, for which Autobahn would make thirty calls."""
        is_between_messages = self.state == self.STATE_OPEN and not (self.data or self.inside_message)
        if self._listener and is_between_messages and not (self.current_frame or self.autoPingTimeoutCall):
            payload = _short_text(data)
            if payload is not None:
                self.onMessage(payload, isBinary=False)
                return
        super().dataReceived(data)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if not self._listener:
            super().onMessage(payload, isBinary)
        elif not self.muted:
            self.last_ping = time.time()
            self._listener(payload if isBinary else payload.decode())

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        self._listener = None
        super().onClose(wasClean, code, reason)

    def write_frame(self, content: str | bytes) -> None:
        """Not through `sendMessage`, which would hold a snapshot to the size limit meant for clients."""
        if self.state != self.STATE_OPEN:
            return
        frame, transport = _framed(self.factory, content), self.transport
        # Twisted would register for the next poll, write, and deregister: three system calls for one.
        if self._way_is_clear and transport.connected:
            try:  # noqa: SIM105 - `suppress` would cost a tenth of a broadcast
                frame = frame[transport.getHandle().send(frame) :]
            except OSError:
                pass  # Twisted meets the same, and waits or hangs up.
        if frame:
            transport.write(frame)


@lru_cache(maxsize=1)
def _framed(factory: Any, content: str | bytes) -> bytes:
    """In a broadcast, one socket after another is sent the same."""
    payload = content.encode() if isinstance(content, str) else content
    frame: bytes = factory.prepareMessage(payload, isBinary=isinstance(content, bytes)).payloadHybi
    return frame


def _short_text(data: bytes) -> bytes | None:
    """The payload, if these bytes are just one frame with a short text in ASCII."""
    if len(data) - 6 < LONG:
        head = bytes((WHOLE_TEXT, MASKED | max(len(data) - 6, 0)))
    elif LONG <= len(data) - 8 <= LONGEST_SHORT:
        head = bytes((WHOLE_TEXT, MASKED | LONG)) + (len(data) - 8).to_bytes(2)
    else:
        return None
    mask, masked = data[len(head) : len(head) + 4], data[len(head) + 4 :]
    if not (masked and data.startswith(head)):
        return None
    size = len(masked)
    payload = (int.from_bytes(masked) ^ int.from_bytes((mask * (size // 4 + 1))[:size])).to_bytes(size)
    return payload if payload.isascii() else None
