"""Earlier players are as old as the history says, so that what waits on phones still counts."""

from datetime import UTC, datetime
from typing import Any

from django.db import migrations

# For those that the history does not name.
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def date_players(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("world", "Player").objects.using(schema_editor.connection.alias)
    players.update(created_at=LONG_AGO)
    events = apps.get_model("world", "Event").objects.using(schema_editor.connection.alias)
    for player_id, at in list(events.filter(kind="player.created").values_list("player_id", "at")):
        players.filter(pk=player_id).update(created_at=at)


class Migration(migrations.Migration):
    dependencies = [("world", "0021_rewards_once")]

    operations = [migrations.RunPython(date_players, migrations.RunPython.noop)]
