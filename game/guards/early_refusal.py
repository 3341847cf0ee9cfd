"""The limit on bodies inside Daphne, which stores a whole body before the application hears of it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from django.http import HttpResponse
from twisted.web.http import HTTPChannel

from game.guards import full_disk, sizes
from world.db import outages

logger = logging.getLogger(__name__)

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
            self._refuse(sizes.too_large(self.allowed))
        else:
            with self._storing():
                super().gotLength(length)

    def handleContentChunk(self, data: bytes) -> None:
        if self.refused:
            return
        self.received += len(data)
        if self.received > self.allowed:
            self._refuse(sizes.too_large(self.allowed))
        else:
            with self._storing():
                super().handleContentChunk(data)
                # Or the last bytes would meet the full disk later, inside Daphne.
                self.content.flush()

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if not self.refused:
            super().requestReceived(command, path, version)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """Twisted keeps a large body in a temporary file, and would hang up if that failed."""
        try:
            yield
        except OSError as error:
            logger.error("%s", outages.describe(error))
            # At once, since the game needs the room that it took.
            with suppress(OSError):
                if self.content:
                    self.content.close()
            languages = ",".join(self.requestHeaders.getRawHeaders("Accept-Language", []))
            self._refuse(full_disk.answer((self.target or b"").decode("latin-1"), languages))

    def _refuse(self, answer: HttpResponse) -> None:
        self.refused = True
        self.requestHeaders.removeHeader("Expect")
        self.channel.dataReceived = lambda data: None
        answer["Content-Length"], answer["Connection"] = len(answer.content), "close"
        reason = "Content Too Large" if answer.status_code == 413 else answer.reason_phrase
        self.channel.transport.write(
            f"HTTP/1.1 {answer.status_code} {reason}\r\n".encode() + answer.serialize()
        )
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
