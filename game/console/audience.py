"""The GMs' sockets, on the same hub as the players'."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from game.console import overview
from game.live.changes import Changes
from game.live.hub import Hub
from game.live.sockets import SIGNED_OUT, LiveSocket
from world.crew import surfaces as crew
from world.engine.things import encode
from world.messages.models import Phone
from world.models import LastPosition
from world.surfaces.console import Row, layers

FEED_LENGTH = 100
# Positions, batteries, health and the GMs' own access leave no events, so they are read on a round.
ROUND = timedelta(seconds=2)
# Fixes are saved in batches, so one may be this much older than the round that first finds it.
SAVE_LAG = timedelta(seconds=5)
# After an event about one of these, nobody is left watching until the next round.
ACCESS_SUBJECTS = ("crew", "token")

# Each socket with the test of whether it may still watch.
Sockets = dict[LiveSocket, Callable[[], bool]]


@dataclass(frozen=True)
class Reading:
    # None for a row that has gone.
    rows: dict[str, Row | None]
    events: list[Row]
    # Only when everything was read.
    game: Row | None
    # Only on a round.
    health: Row | None
    shut_out: list[LiveSocket]
    is_round: bool


class ConsoleAudience:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self._sockets: Sockets = {}
        self._last_round: datetime = timezone.now()
        self._round_started = self._last_round

    def add(self, socket: LiveSocket, may_watch: Callable[[], bool]) -> None:
        self._sockets[socket] = may_watch
        self.hub.wake.set()

    def remove(self, socket: LiveSocket) -> None:
        self._sockets.pop(socket, None)

    def sockets(self) -> Iterable[LiveSocket]:
        return list(self._sockets)

    def prepare(self) -> Callable[[Changes], Reading | None]:
        if not self._sockets:
            return lambda changes: None
        joining = any(not socket.begun for socket in self._sockets)
        self._round_started = timezone.now()
        since = self._last_round if joining or abs(self._round_started - self._last_round) >= ROUND else None
        sockets = dict(self._sockets)
        return lambda changes: self.read(changes, joining, since, sockets)

    def read(
        self, changes: Changes, joining: bool, round_since: datetime | None, sockets: Sockets
    ) -> Reading:
        return _read(changes, joining, round_since, sockets)

    def apply(self, reading: Reading | None) -> Iterable[LiveSocket]:
        if reading:
            self._queue(reading)
        return self.sockets()

    def _queue(self, reading: Reading) -> None:
        if reading.is_round:
            self._last_round = self._round_started
        for socket in reading.shut_out:
            socket.close_code = SIGNED_OUT
        if not (reading.rows or reading.events or reading.health or reading.game):
            return
        fields = {
            "rows": reading.rows,
            "events": reading.events,
            "game": reading.game,
            "health": reading.health,
        }
        kind = "snapshot" if reading.game else "update"
        text = encode({"type": kind, "now": timezone.now().timestamp() * 1000, **fields})
        for socket in self._sockets:
            if socket in reading.shut_out:
                continue
            if socket.begun:
                socket.queued.append(text)
            elif reading.game:
                socket.begin(text)


def _read(changes: Changes, joining: bool, round_since: datetime | None, sockets: Sockets) -> Reading:
    game, unlisted = changes.game, overview.unlisted_events()
    events = [event for event in changes.events if event.kind not in unlisted][-FEED_LENGTH:]
    # What was a deleted player's goes with no event of its own.
    everything = joining or changes.everything or any(event.kind == "player.deleted" for event in events)
    rows: dict[str, Row | None] = {}
    readers = {layer.kind: layer.read for layer in layers()} | {
        "player": overview.players,
        "crew": crew.members,
    }
    wanted: dict[str, set[object] | None] = dict.fromkeys(readers)
    if everything:
        listed = game.events.filter(number__lte=changes.cursor).exclude(kind__in=unlisted)
        events = list(listed.order_by("-number")[:FEED_LENGTH])[::-1]
    else:
        players: set[object] = {event.player_id for event in changes.events if event.player_id}
        if round_since:
            moved = LastPosition.objects.filter(player__game=game, at__gte=round_since - SAVE_LAG)
            players |= set(moved.values_list("pk", flat=True))
            heard = Phone.objects.filter(player__game=game, saved_at__gte=round_since - SAVE_LAG)
            players |= set(heard.exclude(battery_percent=None).values_list("pk", flat=True))
        wanted = {layer.kind: layer.changed_ids(game, changes.events) for layer in layers()}
        wanted["player"] = players
        wanted["crew"] = {*changes.ids_of("crew")}
        rows = {f"{kind}:{pk}": None for kind, ids in wanted.items() for pk in ids or ()}
        if round_since:
            # They are few, and one who stops sharing a position leaves no trace to ask for.
            wanted["crew"] = None
    for kind, ids in wanted.items():
        if ids is None or ids:
            rows |= {f"{kind}:{row['id']}": row for row in readers[kind](game, ids)}
    return Reading(
        rows,
        overview.describe_events(events),
        overview.describe_game(game) if everything else None,
        overview.describe_health(game) if round_since else None,
        shut_out(changes, round_since, sockets),
        is_round=round_since is not None,
    )


def shut_out(changes: Changes, round_since: datetime | None, sockets: Sockets) -> list[LiveSocket]:
    checks_access = round_since or any(event.subject in ACCESS_SUBJECTS for event in changes.events)
    return [socket for socket, may_watch in sockets.items() if checks_access and not may_watch()]
