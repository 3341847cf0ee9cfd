"""The fault harness's match on a wide field, with a console open and a clock that covers a day."""

import contextlib
import json
import threading
import time
from collections import Counter

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from benchmarks.faults.marshal import beside_the_spot
from benchmarks.faults.match import RESPAWN, Match
from benchmarks.faults.phone import RECONNECT_SECONDS
from benchmarks.soak.walker import HALF_FIELD_METERS, Walker
from tests.support.server import Server
from tests.support.services import HOST

DAY_SECONDS = 24 * 3600
ARTIFACTS, POINTS, PHASES = 150, 20, 60
# The field's own timers are long, so that they end by the clock's skips.
SLOW_RESPAWN = RESPAWN | {"respawnDelayMinutes": 10}


class Day(Match):
    bot_class = Walker
    tag_count = 1500
    wanderer_count = 0
    showing_seconds = 60

    def __init__(self, server: Server, seed: int, clients: int, seconds: float) -> None:
        self.seconds, self.skipped, self._consoles = seconds, 0.0, 0
        self.phase_every_seconds = seconds / PHASES
        self.skip_every_seconds = min(seconds / 8, 60)
        super().__init__(server, seed, clients, PHASES)
        self._threads.append(threading.Thread(target=self._watch_console))

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def game_hours(self) -> float:
        return (self.elapsed + self.skipped) / 3600

    def figures(self) -> Counter[str]:
        return super().figures() + Counter({"console sockets opened": self._consoles})

    def _skip_time(self) -> None:
        # Up to the next skip, so that the last one completes the day.
        share = min((self.elapsed + self.skip_every_seconds) / self.seconds, 1)
        seconds = share * max(DAY_SECONDS - self.seconds, 0) - self.skipped
        if self.link.post("game/fast-forward", {"seconds": seconds}) is not None:
            self.skipped += seconds

    def _watch_console(self) -> None:
        address = f"ws://{HOST}:{self.server.port}/ws/console/"
        while not self._over.wait(RECONNECT_SECONDS):
            with (
                contextlib.suppress(OSError, WebSocketException),
                connect(address, additional_headers=self.gm.headers, proxy=None, max_size=None) as socket,
            ):
                self._consoles += 1
                while not self._over.is_set():
                    with contextlib.suppress(TimeoutError):
                        if any(message["type"] == "ping" for message in json.loads(socket.recv(timeout=1))):
                            socket.send(json.dumps({"type": "pong"}))

    def _lay_out(self) -> None:
        super()._lay_out()
        gm = self.gm
        gm.call("PATCH", "game", {"inventorySlots": 20, "playersSeeScoreboard": True})
        (dog,) = gm.get("npc-templates")["items"]
        for number in range(ARTIFACTS + POINTS):
            place = beside_the_spot(*(self.rng.uniform(-HALF_FIELD_METERS, HALF_FIELD_METERS) for _ in "NE"))
            if number < ARTIFACTS:
                gm.spawn(**SLOW_RESPAWN, **place)
            else:
                gm.post("spawn-points", {"templateId": dog["id"], "respawnSeconds": 600, **place})
