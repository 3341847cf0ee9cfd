from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("hazards", "0004_keep_the_loot")]

    operations = [
        migrations.AddField(
            model_name="life",
            name="backlog",
            field=models.CharField(
                blank=True,
                choices=[("death", "Death"), ("listing", "Listing"), ("wait", "Wait")],
                default="",
                max_length=8,
            ),
        ),
        migrations.AddField(model_name="life", name="struck_at", field=models.DateTimeField(null=True)),
        migrations.AddField(model_name="life", name="struck_by_timer", field=models.DateTimeField(null=True)),
    ]
