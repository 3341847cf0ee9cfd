"""A player's socket: it keeps a map from the messages alone, and reconnects as the PDA does."""

import contextlib
import copy
import gzip
import json
import logging
import threading
import traceback
from collections.abc import Callable
from socket import SHUT_RDWR
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from benchmarks.faults.secrecy import Secrecy
from tests.support.pda_model import PdaModel
from tests.support.server import Player
from tests.support.services import HOST, PATIENCE_SECONDS

RECONNECT_SECONDS = 0.3
# The library logs a traceback for each socket that is cut while a frame arrives.
logging.getLogger("websockets.client").setLevel(logging.CRITICAL)


class Phone:
    def __init__(self, player: Player, violations: list[str], over: threading.Event) -> None:
        self.player, self.violations, self.over = player, violations, over
        # While set, it reads nothing and answers no ping.
        self.stalled = threading.Event()
        # While set, it opens no socket.
        self.dark = threading.Event()
        self.is_connected = False
        self.on_message: Callable[[dict[str, Any]], None] = lambda message: None
        self.connections = self.resumptions = 0
        # If set, it says hello with its cursor. Otherwise it is a client of 1.0.0, and gets all anew.
        self.resumes = False
        self.secrecy: Secrecy | None = None
        self._model = PdaModel()
        self._guard = threading.Lock()
        self._socket: ClientConnection | None = None

    @property
    def map(self) -> dict[str, Any] | None:
        with self._guard:
            return copy.deepcopy(self._model.state)

    def hang_up(self) -> None:
        if socket := self._socket:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(SHUT_RDWR)

    def send(self, message: dict[str, Any]) -> None:
        if socket := self._socket:
            with contextlib.suppress(OSError, WebSocketException):
                socket.send(json.dumps(message))

    def run(self) -> None:
        address = f"ws://{HOST}:{self.player.server.port}/ws/pda/{'?hello=1' * self.resumes}"
        options: dict[str, Any] = {"proxy": None, "max_queue": 1, "ping_interval": None, "close_timeout": 0.2}
        while not self.over.is_set():
            if self.dark.is_set():
                self.over.wait(RECONNECT_SECONDS)
                continue
            with (
                contextlib.suppress(OSError, WebSocketException),
                connect(address, additional_headers=self.player.headers, **options) as self._socket,
            ):
                self.connections += 1
                self.is_connected = True
                self._listen(self._socket)
            self.is_connected = False
            self.over.wait(RECONNECT_SECONDS)

    def _listen(self, socket: ClientConnection) -> None:
        model = self._model if self.resumes else PdaModel()
        if self.resumes:
            socket.send(json.dumps({"type": "hello", "cursor": model.cursor, "gzip": True}))
        while not (self.over.is_set() or self.dark.is_set()):
            if self.stalled.is_set():
                self.over.wait(0.1)
                continue
            try:
                frame = socket.recv(timeout=PATIENCE_SECONDS)
            except TimeoutError:
                continue
            messages = json.loads(gzip.decompress(frame) if isinstance(frame, bytes) else frame)
            self.resumptions += sum(one["type"] == "snapshot" and "gone" in one for one in messages)
            for message in messages:
                self.on_message(message)
            if self.secrecy:
                self.violations.extend(f"{self.player.name} {leak}" for leak in self.secrecy.hear(messages))
            if any(message["type"] == "ping" for message in messages):
                self.send({"type": "pong"})
            with self._guard:
                self._model = model
                try:
                    model.receive(messages)
                except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
                    misfit = f"{error!r} in {traceback.extract_tb(error.__traceback__)[-1].name}"
                    self.violations.append(f"{self.player.name}'s map does not fit ({misfit}): {messages}")
                    self._model = PdaModel()
                    return
                # A day's messages would fill the memory.
                model.heard.clear()
