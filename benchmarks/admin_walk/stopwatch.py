"""Measures a visit twice: from inside its transactions, and as a player who keeps asking for the lock."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from django.db import OperationalError, connection, connections

from world.engine.lock import locked
from world.models import Game

PLAYER_PAUSE_SECONDS = 0.02


@dataclass
class Reading:
    name: str
    outcome: Any = None
    seconds: float = 0
    transactions: int = 0
    # Of its longest transaction.
    held: float = 0
    held_cpu: float = 0
    # The player's longest.
    waited: float = 0

    def __str__(self) -> str:
        held = f"held {self.held:5.2f} s ({self.held_cpu:5.2f} of CPU, {self.transactions:4} times)"
        return f"waited {self.waited:5.2f} s, {held}, took {self.seconds:6.2f} s: {self.name} {self.outcome}"


def measure(name: str, game_id: int, visit: Callable[[], Any]) -> Reading:
    reading, over = Reading(name), threading.Event()
    player = threading.Thread(target=_keep_playing, args=(game_id, reading, over))
    player.start()
    started = time.perf_counter()
    try:
        with patch.object(connections["default"], "set_autocommit", _timing_transactions(reading)):
            reading.outcome = visit()
    finally:
        reading.seconds = time.perf_counter() - started
        over.set()
        player.join()
    return reading


def _timing_transactions(reading: Reading) -> Callable[..., None]:
    set_autocommit, began = connection.set_autocommit, [0.0, 0.0]

    def timed(autocommit: bool, **options: Any) -> None:
        set_autocommit(autocommit, **options)
        now = [time.perf_counter(), time.thread_time()]
        if not autocommit:
            began[:] = now
        elif began[0]:
            reading.transactions += 1
            reading.held = max(reading.held, now[0] - began[0])
            reading.held_cpu = max(reading.held_cpu, now[1] - began[1])

    return timed


def _keep_playing(game_id: int, reading: Reading, over: threading.Event) -> None:
    while not over.wait(PLAYER_PAUSE_SECONDS):
        asked = time.perf_counter()
        # The game may have been deleted. A wait that SQLite gives up on still counts.
        with suppress(Game.DoesNotExist, OperationalError), locked(game_id):
            pass
        reading.waited = max(reading.waited, time.perf_counter() - asked)
    connection.close()
