"""When a player first came into the game."""

from datetime import datetime

from django.db import OperationalError
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from world.db.transactions import write_transaction
from world.models import LastPosition, Player

# Before it, nothing recorded when a player first opened their PDA.
INBOX_MIGRATION = {"app": "world", "name": "0004_the_day"}


def open_pda(*, player: Player) -> datetime:
    """When they first opened it, which may be now. It is written only once, so it takes no lock."""
    if player.first_opened_at is None:
        at = _upgrade_played_through(player) or timezone.now()
        row = Player.objects.filter(pk=player.pk)
        try:
            with write_transaction():
                row.filter(first_opened_at=None).update(first_opened_at=at)
                player.first_opened_at = row.values_list("first_opened_at", flat=True).first() or at
        except OperationalError:
            # With a full disk the map can still be shown. The next visit writes this down.
            return at
    return player.first_opened_at


def _upgrade_played_through(player: Player) -> datetime | None:
    """For someone who played before the inbox came, all that was sent since then is new."""
    seen_at = LastPosition.objects.filter(player=player).values_list("at", flat=True).first()
    if seen_at is None:
        return None
    upgrades = MigrationRecorder.Migration.objects.filter(**INBOX_MIGRATION, applied__gt=seen_at)
    return upgrades.values_list("applied", flat=True).first()
