from typing import Any

from django.db import migrations


def fill_in(apps: Any, schema_editor: Any) -> None:
    """Of a call's texts only the last was kept."""
    events = apps.get_model("world", "Event").objects.order_by("number")
    kinds = ["alert.taken", "alert.closed", "alert.withdrawn", "alert.added_to"]
    for alert in apps.get_model("alerts", "Alert").objects.all():
        own = events.filter(game_id=alert.game_id, kind__in=kinds, subject_id=str(alert.pk))
        written_at = alert.raised_at
        for kind, at, actor in own.values_list("kind", "at", "actor"):
            if kind == "alert.added_to":
                written_at = at
            elif kind == "alert.taken":
                alert.taken_at = at
            else:
                alert.closed_at, alert.closed_by = at, actor if kind == "alert.closed" else ""
        alert.save()
        if alert.kind == "sos" and alert.text:
            alert.updates.create(text=alert.text, at=written_at)


class Migration(migrations.Migration):
    dependencies = [("alerts", "0002_updates_and_times"), ("world", "0017_jobs")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
