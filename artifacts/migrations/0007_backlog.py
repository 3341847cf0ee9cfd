from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("artifacts", "0006_money_and_danger"),
    ]

    operations = [
        migrations.AddField(
            model_name="artifact",
            name="backlog",
            field=models.CharField(
                blank=True,
                choices=[("phase", "Phase"), ("emission", "Emission")],
                editable=False,
                max_length=8,
            ),
        ),
    ]
