"""The air between a browser and the server: it goes dark, and loses answers."""

import contextlib
import socket
import threading
from random import Random

from benchmarks.event.radio import LOST_ANSWERS_SHARE, Antenna
from benchmarks.faults.link import Row
from tests.support.services import HOST


class Relay:
    def __init__(self, port: int, place: Row, rng: Random) -> None:
        self._target, self._rng = port, rng
        self.antenna = Antenna(place, self._cut)
        self.answers_lost = 0
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self._open: set[socket.socket] = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        _hang_up(self._listener)
        self._listener.close()
        self._cut()

    def _cut(self) -> None:
        for near in self._open.copy():
            _hang_up(near)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=[self._listener.accept()[0]], daemon=True).start()

    def _carry(self, near: socket.socket) -> None:
        self._open.add(near)
        with near, contextlib.suppress(OSError):
            if not self.antenna.dark.is_set():
                with socket.create_connection((HOST, self._target)) as far:
                    doomed = threading.Event()
                    asking = threading.Thread(
                        target=self._pass_requests, args=[near, far, doomed], daemon=True
                    )
                    asking.start()
                    with contextlib.suppress(OSError):
                        while (chunk := far.recv(65536)) and not doomed.is_set():
                            near.sendall(chunk)
                    self.answers_lost += doomed.is_set()
                    _hang_up(near)
                    asking.join()
        self._open.discard(near)

    def _pass_requests(self, near: socket.socket, far: socket.socket, doomed: threading.Event) -> None:
        with contextlib.suppress(OSError):
            while chunk := near.recv(65536):
                if chunk.startswith(b"POST /api/") and self._rng.random() < LOST_ANSWERS_SHARE:
                    doomed.set()
                far.sendall(chunk)
        _hang_up(far)


def _hang_up(end: socket.socket) -> None:
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
