from typing import Any

from django.db import migrations


def call_off(apps: Any, schema_editor: Any) -> None:
    stuck = apps.get_model("artifacts", "Emission").objects.filter(
        state="warning", game__ended_at__isnull=False
    )
    stuck.update(state="over", strikes_at=None, timer_at=None, calendar_at=None, due_at=None)


class Migration(migrations.Migration):
    dependencies = [("artifacts", "0007_backlog"), ("world", "0017_jobs")]

    operations = [migrations.RunPython(call_off, migrations.RunPython.noop)]
