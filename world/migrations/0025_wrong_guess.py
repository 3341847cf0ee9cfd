from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("world", "0024_receipt_game")]

    # Only the name changes. The table stays as it is.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Strike", "world_strike"),
                migrations.RenameModel("Strike", "WrongGuess"),
            ]
        )
    ]
