"""Whose PDA is open in this process, and on the screen."""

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


class Page:
    """The page behind one socket. It counts as open until it says that it is hidden."""

    def __init__(self, player_id: UUID) -> None:
        self._player_id = player_id
        self._hidden = True
        self.set_hidden(False)

    def set_hidden(self, hidden: object) -> None:
        if not isinstance(hidden, bool):
            raise ValueError("hidden: must be true or false")
        if hidden != self._hidden:
            self._hidden = hidden
            (here.closed if hidden else here.opened)(self._player_id)
