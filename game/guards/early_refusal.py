"""The limit on bodies inside Daphne, which stores a whole body before the application hears of it."""

import asyncio
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from twisted.web.http import HTTPChannel

from game.guards import sizes

# Closing on a client that is still sending resets the connection, and it would never read the answer.
LINGER_SECONDS = 10


class LimitedRequest(WebRequest):
    allowed = received = 0
    refused = False
    target: bytes | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Twisted would parse every upload on the event loop, for nobody to read.
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        cookies = "; ".join(self.requestHeaders.getRawHeaders("Cookie", []))
        self.allowed = sizes.allowance((self.target or b"").decode("latin-1"), cookies)
        if length and length > self.allowed:
            self._refuse()
        else:
            super().gotLength(length)

    def handleContentChunk(self, data: bytes) -> None:
        if self.refused:
            return
        self.received += len(data)
        if self.received > self.allowed:
            self._refuse()
        else:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if not self.refused:
            super().requestReceived(command, path, version)

    def _refuse(self) -> None:
        self.refused = True
        self.requestHeaders.removeHeader("Expect")
        self.channel.dataReceived = lambda data: None
        answer = sizes.too_large(self.allowed)
        answer["Content-Length"], answer["Connection"] = len(answer.content), "close"
        self.channel.transport.write(b"HTTP/1.1 413 Content Too Large\r\n" + answer.serialize())
        asyncio.get_event_loop().call_later(LINGER_SECONDS, self.channel.transport.abortConnection)


class TargetNotingChannel(HTTPChannel):
    """Twisted tells a request its path only after the body, too late to choose a limit by it."""

    def lineReceived(self, line: bytes) -> None:
        super().lineReceived(line)
        # A request is made on its first line: "POST /path HTTP/1.1".
        request = self.requests[-1] if self.requests else None
        if isinstance(request, LimitedRequest) and request.target is None:
            request.target = line.partition(b" ")[2].partition(b" ")[0]


class LimitedHttpFactory(HTTPFactory):
    protocol = TargetNotingChannel

    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = LimitedRequest
        return protocol
