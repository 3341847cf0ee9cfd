import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("world", "0028_tracker_apps"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tracker",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="world.player",
                    ),
                ),
                ("heard_at", models.DateTimeField()),
                ("newest_at", models.DateTimeField()),
                ("tail", models.JSONField(default=list)),
                ("waiting", models.JSONField(default=list)),
                ("judge_at", models.DateTimeField(db_index=True, null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
