import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("world", "0026_points"),
    ]

    operations = [
        migrations.CreateModel(
            name="JudgedTime",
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
                ("spans", models.JSONField(default=list)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="lastposition",
            name="from_tracker",
            field=models.BooleanField(default=False),
        ),
    ]
