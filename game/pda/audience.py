"""Joins the players' sockets to their game's feed."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice
from uuid import UUID

from django.utils import timezone

from game.live.changes import Changes
from game.live.hub import Hub, hubs
from game.live.sockets import REPLACED, SIGNED_OUT, LiveSocket
from game.pda.feed import PdaFeed
from game.pda.outbox import Outbox
from game.pda.reading import Reading, read
from game.pda.viewer import Viewer
from world.geo.positions import Sighting
from world.models import Player

# Snapshots are large, so a wave of reconnections is let in by turns.
JOINS_PER_STEP = 25
MAX_SOCKETS_PER_PLAYER = 5


class PdaAudience:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.feed = PdaFeed()
        self._started = False
        # Each socket with the player as they signed in, whose token may since have been revoked.
        self._joining: dict[LiveSocket, Player] = {}
        self._admitting: list[LiveSocket] = []
        self._watching: dict[UUID, dict[LiveSocket, Player]] = {}
        # The same sockets, in the shape that is quickest to broadcast to.
        self._viewer_of: dict[LiveSocket, Viewer] = {}
        self._oldest_first: dict[UUID, list[LiveSocket]] = {}
        self._early_fixes: dict[UUID, Sighting] = {}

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
        self.hub.wake.set()

    def remove(self, socket: LiveSocket, player: Player) -> None:
        self._joining.pop(socket, None)
        self._viewer_of.pop(socket, None)
        self._watching.get(player.pk, {}).pop(socket, None)
        if others := [other for other in self._oldest_first.pop(player.pk, ()) if other is not socket]:
            self._oldest_first[player.pk] = others

    def sockets(self) -> Iterable[LiveSocket]:
        return chain(self._joining, *self._watching.values())

    def prepare(self) -> Callable[[Changes], Reading]:
        for player_id in [player_id for player_id, sockets in self._watching.items() if not sockets]:
            del self._watching[player_id]
            self.feed.remove(player_id)
        self._early_fixes.clear()
        self._admitting = list(islice(self._joining, JOINS_PER_STEP))
        joining = {self._joining[socket].pk for socket in self._admitting}
        watching, started = set(self._watching), self._started
        teams, drifts = self.feed.teammates.watched(timezone.now()), self.feed.drifts
        return lambda changes: read(
            changes if started else replace(changes, everything=True), watching, joining, teams, drifts
        )

    def apply(self, reading: Reading) -> None:
        now = timezone.now()
        reading.sightings.update(self._early_fixes)
        self._deliver(self.feed.apply(reading, now))
        self._deliver(self.feed.forget_stale_fixes(now))
        self._started = True
        for player_id in reading.sheets:
            self._watching.setdefault(player_id, {})
        for socket in self._admitting:
            if player := self._joining.pop(socket, None):
                self._watching[player.pk][socket] = player
                if viewer := self.feed.viewers.get(player.pk):
                    self._viewer_of[socket] = viewer
                    socket.begin(self.feed.snapshot(viewer))
        for player_id, sheet in reading.sheets.items():
            for socket, player in self._watching[player_id].items():
                if sheet is None or sheet.player.token_fingerprint != player.token_fingerprint:
                    socket.close_code = SIGNED_OUT
        if self._joining:
            self.hub.wake.set()

    def move(self, player_id: UUID, sighting: Sighting) -> None:
        viewer = self.feed.viewers.get(player_id)
        if viewer is None:
            # It may have come after the thread read the last known positions.
            self._early_fixes[player_id] = sighting
        elif messages := self.feed.move(viewer, sighting):
            for socket in self._watching.get(player_id, ()):
                socket.queued += messages
                socket.flush_soon()

    def _deliver(self, outbox: Outbox) -> None:
        if outbox.by_team:
            for socket, viewer in self._viewer_of.items():
                socket.queued += outbox.get(viewer, outbox.by_team.get(viewer.team, outbox.shared))
        elif outbox or outbox.shared:
            for socket, viewer in self._viewer_of.items():
                socket.queued += outbox.get(viewer, outbox.shared)


def follow_fix(game_id: int, player_id: UUID, sighting: Sighting) -> None:
    """A fix moves the player's map, whether it came over their socket or over HTTP."""
    hub = hubs.get(game_id)
    if hub and (audience := hub.audiences.get(PdaAudience)):
        hub.call(audience.move, player_id, sighting)
