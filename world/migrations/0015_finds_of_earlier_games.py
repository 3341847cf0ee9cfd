from typing import Any

from django.db import migrations


def note_finds(apps: Any, schema_editor: Any) -> None:
    Find = apps.get_model("world", "Find")
    entries = apps.get_model("world", "BagEntry").objects.filter(found=True).select_related("player", "item")
    finds = (
        Find(
            id=one.pk,
            game_id=one.player.game_id,
            player_id=one.player_id,
            team_id=one.player.team_id,
            item_id=one.item_id,
            value=one.item.value,
        )
        for one in entries
    )
    Find.objects.bulk_create(finds, batch_size=100, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("world", "0014_finds_and_transfers")]

    operations = [migrations.RunPython(note_finds, migrations.RunPython.noop)]
