"""Players are as old as the history says, or else as their game, so that what their phones hold still counts."""

from typing import Any

from django.db import migrations


def date_players(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("world", "Player").objects.using(schema_editor.connection.alias)
    for game in apps.get_model("world", "Game").objects.using(schema_editor.connection.alias):
        players.filter(game=game).update(created_at=game.created_at)
        for player_id, at in list(game.events.filter(kind="player.created").values_list("player_id", "at")):
            players.filter(pk=player_id).update(created_at=at)


class Migration(migrations.Migration):
    dependencies = [("world", "0021_rewards_once")]

    operations = [migrations.RunPython(date_players, migrations.RunPython.noop)]
