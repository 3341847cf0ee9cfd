from datetime import timedelta
from typing import Any

from django.db import migrations
from django.utils import timezone


def start_timers(apps: Any, schema_editor: Any) -> None:
    for presence in apps.get_model("collectibles", "Presence").objects.select_related("room__game"):
        game = presence.game = presence.room.game
        if presence.room.entry != "open":
            timer_now = min(filter(None, (game.paused_at, game.ended_at, timezone.now())))
            presence.timer_at = presence.due_at = timer_now + timedelta(minutes=15)
        presence.save()


class Migration(migrations.Migration):
    dependencies = [("collectibles", "0002_stays_lapse")]

    operations = [migrations.RunPython(start_timers, migrations.RunPython.noop)]
