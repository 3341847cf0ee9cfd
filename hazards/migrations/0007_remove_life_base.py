from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("hazards", "0006_base_keys")]

    operations = [migrations.RemoveField("life", "base")]
