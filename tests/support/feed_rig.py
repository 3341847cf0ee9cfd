"""A hub's work on a `PdaFeed`, a step at a time and without sockets."""

import json

from django.utils import timezone

from game.live.changes import read_changes
from game.pda.cursors import read_cursor
from game.pda.feed import PdaFeed
from game.pda.reading import read
from game.pda.window import Window
from tests.support.pda_model import PdaModel
from world.geo.fixes import Fix
from world.tracking import positions


class FeedRig:
    def __init__(self, game):
        self.game = game
        self.feed = PdaFeed()
        self.cursor = None
        self.pdas = {}
        self.windows = {}

    def read(self, joining=()):
        teams = self.feed.teammates.watched(timezone.now())
        return read(
            read_changes(self.game.pk, self.cursor),
            list(self.pdas),
            joining,
            teams,
            self.feed.drifts,
            self.feed.moving,
        )

    def apply(self, reading):
        self._deliver(self.feed.apply(reading, timezone.now()))
        self.cursor = reading.changes.cursor

    def catch_up(self):
        self.apply(self.read())

    def join(self, player):
        self.apply(self.read([player.pk]))
        self.pdas[player.pk] = self.connect(player)
        return self.pdas[player.pk]

    def connect(self, player, *, partial=False, box=None, pda=None):
        """One more client of a player who has joined. With `pda`, that one resumes."""
        pda, window = pda or PdaModel(), Window(self.feed.viewers[player.pk], partial=partial, box=box)
        self.windows[window] = pda
        self.feed.windows.open(window)
        self._deliver({window: [self.feed.snapshot(window, read_cursor(pda.cursor))]})
        return pda

    def hang_up(self, pda):
        for window in self._windows_of(pda):
            self.feed.windows.close(window)
            del self.windows[window]

    def look(self, pda, box):
        for window in self._windows_of(pda):
            window.look_at(box)
            self._deliver({window: self.feed.refresh(window)})

    def leave(self, player):
        self.pdas.pop(player.pk, None)
        self.feed.remove(player.pk)

    def move(self, player, place, accuracy=5):
        fix = Fix(*place, accuracy)
        seen = positions.report(self.game.pk, player.pk, fix)
        if seen and (viewer := self.feed.viewers.get(player.pk)):
            self._deliver(self.feed.move(viewer, seen))

    def _windows_of(self, pda):
        return [window for window, one in self.windows.items() if one is pda]

    def _deliver(self, delivery):
        for window, messages in delivery.items():
            self.windows[window].receive(json.loads(f"[{','.join(messages)}]"))
