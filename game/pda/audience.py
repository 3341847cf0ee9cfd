"""Joins the players' sockets to their game's feed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from uuid import UUID

from django.utils import timezone

from game.live.changes import Changes
from game.live.hub import Hub, hubs
from game.live.sockets import REPLACED, SIGNED_OUT, LiveSocket
from game.pda.cursors import NOTHING
from game.pda.feed import PdaFeed
from game.pda.reading import Reading, read
from game.pda.requests import Hello
from game.pda.window import Window
from game.pda.windows import Delivery
from world.geo.belief import Sighting
from world.geo.cells import Box
from world.models import Player

# A wave of reconnections is let in by turns. A snapshot of the whole field counts as several.
JOINS_PER_STEP, WHOLE_JOINS = 100, 4
MAX_SOCKETS_PER_PLAYER = 5


class PdaAudience:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.feed = PdaFeed()
        self._started = False
        # Each socket with the player as they signed in, whose token may since have been revoked.
        self._joining: dict[LiveSocket, Player] = {}
        # Those of them that have said what they want, in turn. None for a client that wants everything.
        self._ready: dict[LiveSocket, Hello | None] = {}
        self._admitting: list[LiveSocket] = []
        self._watching: dict[UUID, dict[LiveSocket, Player]] = {}
        self._watching_ids: frozenset[UUID] | None = None
        self._left: set[UUID] = set()
        self._window_of: dict[LiveSocket, Window] = {}
        self._socket_of: dict[Window, LiveSocket] = {}
        self._oldest_first: dict[UUID, list[LiveSocket]] = {}
        self._early_fixes: dict[UUID, Sighting] = {}
        self._early_boxes: dict[LiveSocket, Box | None] = {}

    @property
    def is_practice(self) -> bool:
        return self._started and self.feed.game.practice

    def add(self, socket: LiveSocket, player: Player) -> None:
        self._joining[socket] = player
        sockets = self._oldest_first.setdefault(player.pk, [])
        sockets.append(socket)
        if len(sockets) > MAX_SOCKETS_PER_PLAYER:
            # Refusing the newest would lock a phone out behind its own dead sockets.
            oldest = sockets[0]
            self.remove(oldest, player)
            oldest.close_code = REPLACED
            oldest.flush_soon()

    def admit(self, socket: LiveSocket, hello: Hello | None) -> None:
        if socket in self._joining:
            self._ready[socket] = hello
            self.hub.wake.set()

    def look(self, socket: LiveSocket, box: Box | None) -> None:
        if window := self._window_of.get(socket):
            window.look_at(box)
            socket.queued += self.feed.refresh(window)
        elif socket in self._ready:
            self._early_boxes[socket] = box

    def remove(self, socket: LiveSocket, player: Player) -> None:
        self._joining.pop(socket, None)
        self._ready.pop(socket, None)
        self._early_boxes.pop(socket, None)
        if window := self._window_of.pop(socket, None):
            del self._socket_of[window]
            self.feed.windows.close(window)
        self._left.add(player.pk)
        self._watching.get(player.pk, {}).pop(socket, None)
        if others := [other for other in self._oldest_first.pop(player.pk, ()) if other is not socket]:
            self._oldest_first[player.pk] = others

    def sockets(self) -> Iterable[LiveSocket]:
        return chain(self._joining, chain.from_iterable(self._watching.values()))

    def prepare(self) -> Callable[[Changes], Reading]:
        for player_id in self._left:
            if self._watching.get(player_id) == {}:
                del self._watching[player_id]
                self.feed.remove(player_id)
                self._watching_ids = None
        self._left.clear()
        self._early_fixes.clear()
        self._admitting = list(self._next_turn())
        joining = {self._joining[socket].pk for socket in self._admitting}
        if self._watching_ids is None:
            self._watching_ids = frozenset(self._watching)
        watching, started = self._watching_ids, self._started
        teams, drifts = self.feed.teammates.watched(timezone.now()), self.feed.drifts
        moving = self.feed.moving
        return lambda changes: read(
            changes if started else replace(changes, everything=True, everyone=True),
            watching,
            joining,
            teams,
            drifts,
            moving,
        )

    def apply(self, reading: Reading) -> Iterable[LiveSocket]:
        reading.sightings.update(self._early_fixes)
        due = self._deliver(self.feed.apply(reading, timezone.now()))
        self._started = True
        for player_id in [one for one in reading.sheets if one not in self._watching]:
            self._watching[player_id], self._watching_ids = {}, None
            # Their socket may have closed while they were read.
            self._left.add(player_id)
        for socket in self._admitting:
            if player := self._joining.pop(socket, None):
                self._begin(socket, player)
                due.append(socket)
        for player_id, sheet in reading.sheets.items():
            for socket, player in self._watching[player_id].items():
                if sheet is None or sheet.player.token_fingerprint != player.token_fingerprint:
                    socket.close_code = SIGNED_OUT
                    due.append(socket)
        if self._ready:
            self.hub.wake.set()
        return due

    def move(self, player_id: UUID, sighting: Sighting) -> None:
        viewer = self.feed.viewers.get(player_id)
        if viewer is None:
            # It may have come after the thread read the last known positions.
            self._early_fixes[player_id] = sighting
        else:
            for socket in self._deliver(self.feed.move(viewer, sighting)):
                socket.flush_soon()

    def _next_turn(self) -> Iterator[LiveSocket]:
        room = JOINS_PER_STEP
        for socket, hello in self._ready.items():
            yield socket
            if (room := room - (1 if hello else WHOLE_JOINS)) <= 0:
                return

    def _begin(self, socket: LiveSocket, player: Player) -> None:
        hello = self._ready.pop(socket)
        box = self._early_boxes.pop(socket, hello.box if hello else None)
        self._watching[player.pk][socket] = player
        if viewer := self.feed.viewers.get(player.pk):
            window = self._window_of[socket] = Window(viewer, partial=hello is not None, box=box)
            self._socket_of[window] = socket
            self.feed.windows.open(window)
            socket.begin(self.feed.snapshot(window, hello.held if hello else NOTHING))

    def _deliver(self, delivery: Delivery) -> list[LiveSocket]:
        due = []
        for window, messages in delivery.items():
            if messages:
                socket = self._socket_of[window]
                socket.queued += messages
                due.append(socket)
        return due


def follow_fix(game_id: int, player_id: UUID, sighting: Sighting) -> None:
    """A fix moves the player's map, whether it came over their socket or over HTTP."""
    hub = hubs.get(game_id)
    if hub and (audience := hub.audiences.get(PdaAudience)):
        hub.call(audience.move, player_id, sighting)
