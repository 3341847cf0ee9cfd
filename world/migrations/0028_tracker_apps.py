from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("world", "0027_trails"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="tracker_apps",
            field=models.BooleanField(
                default=False,
                help_text="The PDA shows players how to set up Traccar Client or OwnTracks. These apps report a position while the phone is locked, which the PDA cannot.",
                verbose_name="offer tracker apps",
            ),
        ),
    ]
