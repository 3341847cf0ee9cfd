import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("world", "0020_start_and_reset")]

    operations = [
        migrations.AddField("bagentry", "sold_by", models.UUIDField(null=True)),
        migrations.AddField("questrun", "finished_at", models.DateTimeField(null=True)),
        migrations.AddField("teamrun", "finished_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "player",
            "created_at",
            models.DateTimeField(auto_now_add=True, default=django.utils.timezone.now),
            preserve_default=False,
        ),
    ]
