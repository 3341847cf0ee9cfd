"""Tags are as old as the history says, or else as their game, so that scans that wait on phones still count."""

from typing import Any

from django.db import migrations


def date_tags(apps: Any, schema_editor: Any) -> None:
    tags = apps.get_model("tags", "Tag").objects.using(schema_editor.connection.alias)
    for game in apps.get_model("world", "Game").objects.using(schema_editor.connection.alias):
        tags.filter(game=game).update(created_at=game.created_at)
        for tag_id, at in list(game.events.filter(kind="tag.created").values_list("subject_id", "at")):
            tags.filter(pk=tag_id).update(created_at=at)


class Migration(migrations.Migration):
    dependencies = [("tags", "0004_created_at")]

    operations = [migrations.RunPython(date_tags, migrations.RunPython.noop)]
