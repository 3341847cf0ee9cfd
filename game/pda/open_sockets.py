"""Whose PDA is open in this process."""

import threading
from collections import Counter
from uuid import UUID


class OpenSockets:
    def __init__(self) -> None:
        self._counts: Counter[UUID] = Counter()
        self._guard = threading.Lock()

    def opened(self, player_id: UUID) -> None:
        with self._guard:
            self._counts[player_id] += 1

    def closed(self, player_id: UUID) -> None:
        with self._guard:
            self._counts[player_id] -= 1
            if self._counts[player_id] <= 0:
                del self._counts[player_id]

    def players(self) -> set[UUID]:
        with self._guard:
            return set(self._counts)


here = OpenSockets()
