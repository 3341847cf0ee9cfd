"""Snapshots for players who ask over HTTP."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from django.utils import timezone

from game.live.changes import read_changes
from game.pda.cursors import Cursor, markers_since
from game.pda.feed import PdaFeed
from game.pda.reading import read
from game.pda.viewer import Viewer
from game.pda.window import Window
from world.geo.cells import Box
from world.models import Player

GAMES_KEPT = 8


def fresh_snapshot(player: Player) -> str:
    """The snapshot as JSON, straight from the database."""
    return _Follower().snapshot(player)


def polled_snapshot(player: Player) -> str:
    """The same, but it reads only what has changed since the last poll of anyone in the game."""
    return _follower_of(player.game_id).snapshot(player)


def partial_snapshot(player: Player, cursor: Cursor, box: Box | None) -> str:
    """As a socket's after its hello."""
    with _follower_of(player.game_id).watching(player) as (feed, viewer):
        feed.windows.open(window := Window(viewer, partial=True, box=box))
        return feed.snapshot(window, cursor, as_message=False)


def circles_since(player: Player, cursor: Cursor) -> str:
    """Every circle that the player may see, for a phone's copy of the field."""
    with _follower_of(player.game_id).watching(player) as (feed, viewer):
        circles = viewer.sight.circles_by_tag(feed.board)
        audience = feed.windows.census.of(viewer.team, viewer.wanted).audience
    return f'{{"audience":"{audience}",{markers_since(cursor, circles)}}}'


@lru_cache(maxsize=GAMES_KEPT)
def _follower_of(game_id: int) -> "_Follower":
    return _Follower()


class _Follower:
    def __init__(self) -> None:
        self._feed = PdaFeed()
        self._cursor: int | None = None
        self._turn = threading.Lock()

    def snapshot(self, player: Player) -> str:
        with self.watching(player) as (feed, viewer):
            feed.windows.open(window := Window(viewer))
            return feed.snapshot(window, as_message=False)

    @contextmanager
    def watching(self, player: Player) -> Iterator[tuple[PdaFeed, Viewer]]:
        with self._turn:
            reading = read(
                read_changes(player.game_id, self._cursor), (), [player.pk], moving=self._feed.moving
            )
            # Should this fail half way, the next poll reads everything.
            self._cursor = None
            try:
                self._feed.apply(reading, timezone.now())
                self._cursor = reading.changes.cursor
                if player.pk not in self._feed.viewers:
                    raise Player.DoesNotExist
                yield self._feed, self._feed.viewers[player.pk]
            finally:
                self._feed.remove(player.pk)
