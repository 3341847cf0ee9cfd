"""Whose PDA is open and in view, in any process. Sockets are counted in memory and saved in batches."""

from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.utils import timezone

from game.pda import open_sockets
from game.push.models import Presence
from world.db import bulk
from world.db.transactions import write_transaction

RENEW_AFTER = timedelta(seconds=15)
LIFETIME = timedelta(seconds=40)
# By then a process has saved that a page was hidden: its batches are 2 s apart.
SAVED_WITHIN = timedelta(seconds=4)


class Register:
    """Tells the other processes of one process's sockets."""

    def __init__(self, sockets: open_sockets.OpenSockets) -> None:
        self.players = sockets.players
        self.process = uuid4()
        self._saved: set[UUID] = set()
        self._saved_at = timezone.now()

    def save_presence(self) -> None:
        players, now = self.players(), timezone.now()
        if players == self._saved and (not players or abs(now - self._saved_at) < RENEW_AFTER):
            return
        with write_transaction():
            Presence.objects.filter(until__lte=now).delete()
            ours = Presence.objects.filter(process=self.process)
            listed = set(ours.values_list("player_id", flat=True))
            ours.filter(player_id__in=listed - players).delete()
            ours.update(until=now + LIFETIME)
            bulk.insert_all(
                [
                    Presence(player_id=one, process=self.process, until=now + LIFETIME)
                    for one in players - listed
                ]
            )
        self._saved, self._saved_at = players, now


here = Register(open_sockets.here)


def elsewhere(now: datetime) -> set[UUID]:
    """As other processes last saved it. This one's own rows are older than what it knows."""
    rows = Presence.objects.filter(until__gt=now).exclude(process=here.process)
    return set(rows.values_list("player_id", flat=True))
