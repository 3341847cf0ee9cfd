"""Daphne's WebSocket, adjusted for sending the same few bytes to a thousand phones."""

import struct
from typing import Any

from autobahn.websocket.types import ConnectionDeny
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from twisted.internet import tcp
from twisted.internet.interfaces import ISSLTransport

_FINAL_TEXT = 0x81


def text_frame(text: str) -> bytes:
    payload = text.encode()
    if len(payload) < 126:
        return struct.pack("!BB", _FINAL_TEXT, len(payload)) + payload
    if len(payload) < 2**16:
        return struct.pack("!BBH", _FINAL_TEXT, 126, len(payload)) + payload
    return struct.pack("!BBQ", _FINAL_TEXT, 127, len(payload)) + payload


class SocketProtocol(WebSocketProtocol):
    # Whether a frame may go straight to the socket: it is plain TCP, and Twisted holds nothing unsent.
    _way_is_clear = False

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

    def write_text(self, text: str) -> None:
        """Frames text itself, since Daphne would hold a snapshot to the size limit meant for clients."""
        if self.state != self.STATE_OPEN:
            return
        frame, transport = text_frame(text), self.transport
        # Twisted would register for the next poll, write, and deregister: three system calls for one.
        if self._way_is_clear and transport.connected:
            try:  # noqa: SIM105 - `suppress` would cost a tenth of a broadcast
                frame = frame[transport.getHandle().send(frame) :]
            except OSError:
                pass  # Twisted meets the same, and waits or hangs up.
        if frame:
            transport.write(frame)
