"""A player's socket: it keeps a map from the messages alone, and reconnects as the PDA does."""

import contextlib
import copy
import json
import threading
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from tests.support.pda_model import PdaModel
from tests.support.server import Player
from tests.support.services import HOST

RECONNECT_SECONDS = 0.3


def _beyond_the_bag(message: dict[str, Any]) -> dict[str, Any]:
    """Another team's find may be handed over or looted, and then its name is no secret."""
    if message.get("event") in ("life.looted", "life.took_loot"):
        return {}
    rest = message | {"inventory": None}
    return rest | {"player": message["player"] | {"death": None}} if "player" in message else rest


class Phone:
    def __init__(self, player: Player, violations: list[str], over: threading.Event) -> None:
        self.player, self.violations, self.over = player, violations, over
        # While set, it reads nothing and answers no ping.
        self.stalled = threading.Event()
        self.connections = 0
        # What no frame may hold.
        self.forbidden: str | None = None
        self._model = PdaModel()
        self._guard = threading.Lock()
        self._socket: ClientConnection | None = None

    @property
    def map(self) -> dict[str, Any] | None:
        with self._guard:
            return copy.deepcopy(self._model.state)

    def send(self, message: dict[str, Any]) -> None:
        if socket := self._socket:
            with contextlib.suppress(OSError, WebSocketException):
                socket.send(json.dumps(message))

    def run(self) -> None:
        address = f"ws://{HOST}:{self.player.server.port}/ws/pda/"
        options: dict[str, Any] = {"proxy": None, "max_queue": 1, "ping_interval": None, "close_timeout": 0.2}
        while not self.over.is_set():
            with (
                contextlib.suppress(OSError, WebSocketException),
                connect(address, additional_headers=self.player.headers, **options) as self._socket,
            ):
                self.connections += 1
                self._listen(self._socket)
            self.over.wait(RECONNECT_SECONDS)

    def _listen(self, socket: ClientConnection) -> None:
        model = PdaModel()
        while not self.over.is_set():
            if self.stalled.is_set():
                self.over.wait(0.1)
                continue
            try:
                frame = str(socket.recv(timeout=0.5))
            except TimeoutError:
                continue
            messages = json.loads(frame)
            if self.forbidden and self.forbidden in (told := str([_beyond_the_bag(one) for one in messages])):
                self.violations.append(f"{self.player.name} was told of {self.forbidden}: {told[:500]}")
            if any(message["type"] == "ping" for message in messages):
                self.send({"type": "pong"})
            with self._guard:
                self._model = model
                try:
                    model.receive(messages)
                except (AssertionError, LookupError, TypeError, ValueError):
                    self.violations.append(f"{self.player.name}'s map does not fit the messages {messages}")
                    return
