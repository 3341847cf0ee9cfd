"""Phones outlive a restore, and would take a new message for one with its id that they have already shown."""

from datetime import datetime

from django.db import connection
from django.utils import timezone

from world.db.transactions import write_transaction
from world.messages.models import Message

LEAST_GAP = 1000


def skip_lost_ids(made_at: str) -> None:
    """One more for each second since the backup, so that restoring it again skips the first time's too."""
    gap = LEAST_GAP + max(int(timezone.now().timestamp() - datetime.fromisoformat(made_at).timestamp()), 0)
    table = Message._meta.db_table
    with write_transaction(), connection.cursor() as cursor:
        last = (Message.objects.order_by("pk").values_list("pk", flat=True).last() or 0) + gap
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
