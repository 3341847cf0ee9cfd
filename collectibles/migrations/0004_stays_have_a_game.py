import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("collectibles", "0003_earlier_stays")]

    operations = [
        migrations.AlterField(
            "presence",
            "game",
            models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="world.game"
            ),
        ),
        migrations.AddIndex(
            "presence", models.Index(fields=["game", "due_at"], name="room_stay_due_in_game")
        ),
    ]
