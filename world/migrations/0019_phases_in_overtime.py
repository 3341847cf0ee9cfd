from typing import Any

from django.db import migrations
from django.db.models import F


def mark_overtime(apps: Any, schema_editor: Any) -> None:
    apps.get_model("world", "Phase").objects.filter(ends_at__lt=F("started_at")).update(is_overtime=True)


class Migration(migrations.Migration):
    dependencies = [("world", "0018_cease_fire")]

    operations = [migrations.RunPython(mark_overtime, migrations.RunPython.noop)]
