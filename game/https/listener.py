"""TLS and plain HTTP on one port, so that a phone can fetch the authority before it trusts it."""

from typing import Any

from OpenSSL import SSL
from twisted.internet.interfaces import IOpenSSLServerConnectionCreator
from twisted.internet.protocol import Factory, Protocol
from twisted.protocols.policies import TimeoutMixin
from twisted.protocols.tls import TLSMemoryBIOFactory
from zope.interface import implementer  # type: ignore[import-untyped]

from game.https.contexts import Certificate

TLS_HANDSHAKE = b"\x16"
FIRST_BYTE_SECONDS = 30


@implementer(IOpenSSLServerConnectionCreator)
class _Connections:
    def __init__(self, certificate: Certificate) -> None:
        self.certificate = certificate

    def serverConnectionForTLS(self, protocol: Any) -> SSL.Connection:
        return SSL.Connection(self.certificate.context(), None)


class _WithoutNegotiation(Factory):
    """Hides Daphne's ALPN offer, which Twisted would set on a context that is in use and so read-only."""

    def __init__(self, http: Any) -> None:
        self.http = http

    def buildProtocol(self, addr: Any) -> Any:
        return self.http.buildProtocol(addr)


class TlsOrPlain(Factory):
    def __init__(self, http: Any, certificate: Certificate) -> None:
        self.plain = http
        # mypy cannot see that these provide Twisted's zope interfaces.
        connections: Any = _Connections(certificate)
        wrapped: Any = _WithoutNegotiation(http)
        self.tls = TLSMemoryBIOFactory(connections, False, wrapped)

    def buildProtocol(self, addr: Any) -> Protocol:
        return _Undecided(self)


class _Undecided(Protocol, TimeoutMixin):
    def __init__(self, choices: TlsOrPlain) -> None:
        self.choices = choices

    def connectionMade(self) -> None:
        self.setTimeout(FIRST_BYTE_SECONDS)

    def connectionLost(self, reason: Any = None) -> None:
        self.setTimeout(None)

    def dataReceived(self, data: bytes) -> None:
        self.setTimeout(None)
        transport: Any = self.transport
        factory = self.choices.tls if data.startswith(TLS_HANDSHAKE) else self.choices.plain
        transport.protocol = chosen = factory.buildProtocol(transport.getPeer())
        chosen.makeConnection(transport)
        chosen.dataReceived(data)
