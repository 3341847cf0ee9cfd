from typing import Any

from django.db import migrations, models


def name_bases_by_key(apps: Any, schema_editor: Any) -> None:
    lives = apps.get_model("hazards", "Life").objects
    for base_id in set(lives.exclude(base=None).values_list("base_id", flat=True)):
        lives.filter(base_id=base_id).update(base_key=str(base_id))


class Migration(migrations.Migration):
    dependencies = [("hazards", "0005_backlog")]

    operations = [
        migrations.AddField("life", "base_key", models.CharField(blank=True, default="", max_length=64)),
        migrations.RunPython(name_bases_by_key, migrations.RunPython.noop),
    ]
