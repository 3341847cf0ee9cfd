"""A hub's work on a `PdaFeed`, a step at a time and without sockets."""

import json

from django.utils import timezone

from game.live.changes import read_changes
from game.pda.feed import PdaFeed
from game.pda.reading import read
from tests.support.pda_model import PdaModel
from world.geo import positions
from world.geo.fixes import Fix


class FeedRig:
    def __init__(self, game):
        self.game = game
        self.feed = PdaFeed()
        self.cursor = None
        self.pdas = {}

    def read(self, joining=()):
        teams = self.feed.teammates.watched(timezone.now())
        return read(
            read_changes(self.game.pk, self.cursor), list(self.pdas), joining, teams, self.feed.drifts
        )

    def apply(self, reading):
        self._deliver(self.feed.apply(reading, timezone.now()))
        self._deliver(self.feed.forget_stale_fixes(timezone.now()))
        self.cursor = reading.changes.cursor

    def catch_up(self):
        self.apply(self.read())

    def join(self, player):
        self.apply(self.read([player.pk]))
        viewer = self.feed.viewers[player.pk]
        self.pdas[player.pk] = PdaModel()
        self._send(viewer, [self.feed.snapshot(viewer)])
        return self.pdas[player.pk]

    def leave(self, player):
        self.pdas.pop(player.pk, None)
        self.feed.remove(player.pk)

    def move(self, player, place, accuracy=5):
        fix = Fix(*place, accuracy)
        seen = positions.report(self.game.pk, player.pk, fix)
        if seen and (viewer := self.feed.viewers.get(player.pk)):
            self._send(viewer, self.feed.move(viewer, seen))

    def _deliver(self, outbox):
        for viewer in self.feed.viewers.values():
            self._send(viewer, outbox[viewer])

    def _send(self, viewer, messages):
        if pda := self.pdas.get(viewer.sheet.player.pk):
            pda.receive(json.loads(f"[{','.join(messages)}]"))
