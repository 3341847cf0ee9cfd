"""Earlier tags are as old as the history says, so that what waits on phones still counts."""

from datetime import UTC, datetime
from typing import Any

from django.db import migrations

# For those that the history does not name.
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def date_tags(apps: Any, schema_editor: Any) -> None:
    tags = apps.get_model("tags", "Tag").objects.using(schema_editor.connection.alias)
    tags.update(created_at=LONG_AGO)
    events = apps.get_model("world", "Event").objects.using(schema_editor.connection.alias)
    for tag_id, at in list(events.filter(kind="tag.created").values_list("subject_id", "at")):
        tags.filter(pk=tag_id).update(created_at=at)


class Migration(migrations.Migration):
    dependencies = [("tags", "0004_created_at")]

    operations = [migrations.RunPython(date_tags, migrations.RunPython.noop)]
