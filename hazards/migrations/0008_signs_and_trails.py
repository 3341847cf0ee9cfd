from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import hazards.models


def give_each_its_own_code(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("hazards", "Hazard").objects
    for pk in list(rows.values_list("pk", flat=True)):
        rows.filter(pk=pk).update(sign_code=hazards.models.new_sign_code(), changed_at=None)


class Migration(migrations.Migration):
    dependencies = [
        ("hazards", "0007_remove_life_base"),
        ("world", "0027_trails"),
    ]

    operations = [
        migrations.AddField(
            model_name="hazard",
            name="changed_at",
            field=models.DateTimeField(auto_now=True, null=True),
        ),
        migrations.AddField(
            model_name="hazard",
            name="sign_code",
            field=models.CharField(default=hazards.models.new_sign_code, editable=False, max_length=8),
        ),
        migrations.AddField(
            model_name="life",
            name="dosed_spans",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="life",
            name="ruled_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="life",
            name="spared_answer",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="life",
            name="spared_reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("unseen", "Unseen"),
                    ("silent", "Silent"),
                    ("poor", "Poor"),
                    ("near", "Near"),
                    ("unwarned", "Unwarned"),
                ],
                default="",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="pastdeath",
            name="loot",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="pastdeath",
            name="loot_code",
            field=models.CharField(blank=True, default="", max_length=16),
        ),
        migrations.CreateModel(
            name="PastEmission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("announced_at", models.DateTimeField()),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="world.game"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ShelterStay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fence", models.CharField(max_length=64)),
                ("since", models.DateTimeField()),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="world.player",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("player", "fence"), name="one_hazards_shelterstay")
                ],
            },
        ),
        migrations.RunPython(give_each_its_own_code, migrations.RunPython.noop),
    ]
