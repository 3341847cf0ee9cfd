import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("collectibles", "0001_initial"), ("world", "0017_jobs")]

    operations = [
        migrations.AddField("presence", "timer_at", models.DateTimeField(editable=False, null=True)),
        migrations.AddField("presence", "calendar_at", models.DateTimeField(editable=False, null=True)),
        migrations.AddField(
            "presence", "due_at", models.DateTimeField(db_index=True, editable=False, null=True)
        ),
        migrations.AddField(
            "presence",
            "game",
            models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="world.game",
            ),
        ),
    ]
