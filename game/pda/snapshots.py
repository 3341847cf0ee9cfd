"""Snapshots for players who ask over HTTP."""

import threading
from functools import lru_cache

from django.utils import timezone

from game.live.changes import read_changes
from game.pda.feed import PdaFeed
from game.pda.reading import read
from world.models import Player

GAMES_KEPT = 8


def fresh_snapshot(player: Player) -> str:
    """The snapshot as JSON, straight from the database."""
    return _Follower().snapshot(player)


def polled_snapshot(player: Player) -> str:
    """The same, but it reads only what has changed since the last poll of anyone in the game."""
    return _follower_of(player.game_id).snapshot(player)


@lru_cache(maxsize=GAMES_KEPT)
def _follower_of(game_id: int) -> "_Follower":
    return _Follower()


class _Follower:
    def __init__(self) -> None:
        self._feed = PdaFeed()
        self._cursor: int | None = None
        self._turn = threading.Lock()

    def snapshot(self, player: Player) -> str:
        with self._turn:
            reading = read(read_changes(player.game_id, self._cursor), (), [player.pk])
            # Should this fail half way, the next poll reads everything.
            self._cursor = None
            try:
                self._feed.apply(reading, timezone.now())
                self._cursor = reading.changes.cursor
                if player.pk not in self._feed.viewers:
                    raise Player.DoesNotExist
                return self._feed.snapshot(self._feed.viewers[player.pk], as_message=False)
            finally:
                self._feed.remove(player.pk)
