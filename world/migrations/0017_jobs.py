import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("world", "0016_marker_range"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reported", "Reported"),
                            ("import", "Import"),
                            ("erasing", "Erasing"),
                            ("hiding", "Hiding"),
                        ],
                        default="reported",
                        max_length=10,
                    ),
                ),
                ("actor", models.CharField(blank=True, max_length=150)),
                ("done", models.IntegerField(default=0)),
                ("total", models.IntegerField(default=0)),
                ("touched_at", models.DateTimeField()),
                ("interrupted", models.BooleanField(default=False)),
                ("title", models.TextField(blank=True)),
                ("advice", models.TextField(blank=True)),
                ("page", models.TextField(blank=True)),
                ("form", models.JSONField(default=dict)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["game", "kind", "number"], name="events_of_a_kind"),
        ),
        migrations.AddField(
            model_name="job",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="world.game"
            ),
        ),
    ]
