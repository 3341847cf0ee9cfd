from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("world", "0025_wrong_guess")]

    operations = [
        # Only names change. The table stays as it is.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("TeamPoints", "world_teampoints"),
                migrations.RenameModel("TeamPoints", "TeamXp"),
                migrations.AlterField(
                    "teamxp",
                    "player",
                    models.ForeignKey("world.player", models.SET_NULL, null=True, related_name="+"),
                ),
                migrations.AlterField(
                    "teamxp",
                    "team",
                    models.ForeignKey(
                        "world.team", models.CASCADE, db_index=False, related_name="xp_tallies"
                    ),
                ),
            ]
        ),
        migrations.CreateModel(
            name="PointsLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("amount", models.BigIntegerField()),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("actor", models.CharField(blank=True, max_length=150)),
                ("team", models.ForeignKey("world.team", models.CASCADE, related_name="points_lines")),
            ],
            options={"default_permissions": ()},
        ),
    ]
