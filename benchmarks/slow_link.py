"""A phone's link to the server, as a proxy, so that it also carries the service worker and the socket."""

import contextlib
import math
import socket
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

from tests.support.services import HOST

PACKET_BYTES = 1460


def _start(work: Callable[..., None], *args: object) -> None:
    threading.Thread(target=work, args=args, daemon=True).start()


def _sleep_until(moment: float) -> None:
    time.sleep(max(moment - time.monotonic(), 0))


class _Direction:
    """All connections share it, a packet at a time."""

    def __init__(self, bits_a_second: float) -> None:
        self.bytes = 0
        self._rate, self._free_at, self._turn = bits_a_second / 8, 0.0, threading.Lock()

    def book(self, size: int) -> float:
        """When a packet of this size will have left."""
        with self._turn:
            self.bytes += size
            self._free_at = max(self._free_at, time.monotonic()) + size / self._rate
            return self._free_at


class Link:
    """Counts the bytes above TCP. A new connection costs a round trip; there is no loss or slow start."""

    def __init__(self, port: int, *, bits_a_second: float = math.inf, round_trip: float = 0) -> None:
        self._target, self._round_trip = port, round_trip
        self._up, self._down = _Direction(bits_a_second), _Direction(bits_a_second)
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        _start(self._accept)

    @property
    def total(self) -> int:
        return self._up.bytes + self._down.bytes

    def _accept(self) -> None:
        while True:
            near, far = self._listener.accept()[0], socket.create_connection((HOST, self._target))
            _start(self._send, near, far, self._up, time.monotonic() + self._round_trip)
            _start(self._send, far, near, self._down, 0)

    def _send(self, source: socket.socket, sink: socket.socket, way: _Direction, open_at: float) -> None:
        flying: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        _start(self._deliver, flying, sink)
        _sleep_until(open_at)
        gone_at = 0.0
        with contextlib.suppress(OSError):
            while packet := source.recv(PACKET_BYTES):
                # One packet ahead, so that a thread that wakes late leaves no gap.
                before, gone_at = gone_at, way.book(len(packet))
                flying.put((gone_at + self._round_trip / 2, packet))
                _sleep_until(before)
        flying.put((0, b""))

    def _deliver(self, flying: SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for due, packet in iter(flying.get, (0, b"")):
                _sleep_until(due)
                sink.sendall(packet)
            sink.shutdown(socket.SHUT_WR)
