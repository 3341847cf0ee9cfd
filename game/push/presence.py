"""Whose PDA is open, in any process. Sockets are counted in memory and saved in batches."""

import threading
from collections import Counter
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.utils import timezone

from game.push.models import Presence
from world.db import bulk
from world.db.transactions import write_transaction

RENEW_AFTER = timedelta(seconds=15)
LIFETIME = timedelta(seconds=40)


class OpenSockets:
    def __init__(self) -> None:
        self._process = uuid4()
        self._counts: Counter[UUID] = Counter()
        self._guard = threading.Lock()
        self._saved: set[UUID] = set()
        self._saved_at = timezone.now()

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

    def save_presence(self) -> None:
        players, now = self.players(), timezone.now()
        if players == self._saved and (not players or abs(now - self._saved_at) < RENEW_AFTER):
            return
        with write_transaction():
            Presence.objects.filter(until__lte=now).delete()
            ours = Presence.objects.filter(process=self._process)
            listed = set(ours.values_list("player_id", flat=True))
            ours.filter(player_id__in=listed - players).delete()
            ours.update(until=now + LIFETIME)
            bulk.insert_all(
                [
                    Presence(player_id=one, process=self._process, until=now + LIFETIME)
                    for one in players - listed
                ]
            )
        self._saved, self._saved_at = players, now


here = OpenSockets()


def present_players(now: datetime) -> set[UUID]:
    return here.players() | set(Presence.objects.filter(until__gt=now).values_list("player_id", flat=True))
