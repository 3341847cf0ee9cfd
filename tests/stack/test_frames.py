"""Frames written past Twisted, on a real connection whose reader falls behind."""

import socket
from types import SimpleNamespace

import pytest
from autobahn.twisted.websocket import WebSocketServerFactory
from twisted.internet import tcp
from twisted.internet.testing import MemoryReactorClock
from websockets.frames import Frame, Opcode

from game.runtime.protocol import SocketProtocol
from tests.support.services import HOST, PATIENCE_SECONDS


def frame_of(text):
    return Frame(Opcode.TEXT, text.encode()).serialize(mask=False)


class Line:
    """The reactor turns only when the test says so."""

    def __init__(self, ours, theirs):
        self.reactor, self.theirs, self.heard = MemoryReactorClock(), theirs, b""
        self.protocol = SocketProtocol()
        self.protocol.factory = WebSocketServerFactory(reactor=self.reactor)
        self.protocol.factory.setProtocolOptions(openHandshakeTimeout=0)
        self.transport = tcp.Server(
            ours,
            self.protocol,
            ours.getpeername(),
            SimpleNamespace(_realPortNumber=0, addressFamily=socket.AF_INET),
            0,
            self.reactor,
        )
        self.protocol.makeConnection(self.transport)
        self.transport.write(b"handshake")
        self.protocol.state, self.protocol.websocket_version = SocketProtocol.STATE_OPEN, 13

    def read(self):
        self.heard += self.theirs.recv(2**20)

    def turn(self):
        for writer in self.reactor.getWriters():
            writer.doWrite()

    def expect(self, sent):
        while len(self.heard) < len(sent):
            self.turn()
            self.read()
        assert self.heard == sent
        self.heard = b""


@pytest.fixture
def line():
    with (
        socket.create_server((HOST, 0)) as listener,
        socket.create_connection(listener.getsockname(), PATIENCE_SECONDS) as theirs,
        listener.accept()[0] as ours,
    ):
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**16)
        yield Line(ours, theirs)


def test_a_frame_waits_for_what_others_wrote_and_otherwise_leaves_at_once(line):
    line.protocol.write_frame("first")
    line.expect(b"handshake" + frame_of("first"))
    line.protocol.write_frame("second")
    assert line.reactor.getWriters() == []
    line.protocol.sendPing()
    line.protocol.write_frame("third")
    line.expect(frame_of("second") + b"\x89\x00" + frame_of("third"))


def test_frames_stay_in_order_when_the_socket_is_full(line):
    line.expect(b"handshake")
    texts = []

    def write(text):
        texts.append(f"{len(texts)} {text}")
        line.protocol.write_frame(texts[-1])

    while not line.reactor.getWriters():
        write("x" * 300_000)
    # Each read makes room in the socket, which a frame must not take while older bytes wait.
    while line.reactor.getWriters():
        line.read()
        write("before Twisted's turn")
        line.turn()
        write("after it")
    line.expect(b"".join(map(frame_of, texts)))
    write("straight again")
    assert line.reactor.getWriters() == []
    line.expect(frame_of(texts[-1]))


@pytest.mark.parametrize("cut", [None, 1, 7])
def test_what_a_phone_says_is_heard_however_it_is_framed_and_cut(line, cut):
    protocol, heard = line.protocol, []
    protocol.inside_message, protocol.current_frame, protocol.muted = False, None, False
    protocol.listen(heard.append)
    texts = ["", "x", "é", *("y" * size for size in (119, 120, 125, 126, 127, 500, 501))]
    frames = [Frame(Opcode.TEXT, text.encode()).serialize(mask=True) for text in texts]
    # Its bytes from the eighth on are a frame of their own, unless one knows what came before.
    inner = b"\x81\x81" + bytes(4) + b"z"
    frames += [
        Frame(Opcode.TEXT, b"in ", fin=False).serialize(mask=True),
        Frame(Opcode.CONT, b"parts").serialize(mask=True),
        frames[1] + frames[1],
        b"\x82\x88" + bytes(5) + inner,
    ]
    for frame in frames:
        for piece in filter(None, (frame[:cut], frame[cut:] if cut else b"")):
            protocol.dataReceived(piece)
    assert heard == [*texts, "in parts", "x", "x", b"\0" + inner]
