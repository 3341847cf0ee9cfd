"""What players carry was sold by the trader that the history names."""

from typing import Any

from django.db import migrations


def name_sellers(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    traders = apps.get_model("traders", "Trader").objects.using(alias)
    by_name = {(game_id, name): pk for pk, game_id, name in traders.values_list("pk", "game_id", "name")}
    by_line = {str(line): pk for pk, line in traders.exclude(stock=None).values_list("pk", "stock")}
    entries = apps.get_model("world", "BagEntry").objects.using(alias).filter(found=False)
    carried = set(map(str, entries.values_list("pk", flat=True)))
    purchases = apps.get_model("world", "Event").objects.using(alias).filter(kind="bag.bought")
    for game_id, facts in list(purchases.values_list("game_id", "data")) if carried else ():
        if facts["entry"] in carried:
            seller = by_line.get(str(facts["stock"])) or by_name.get((game_id, facts["trader"]))
            entries.filter(pk=facts["entry"]).update(sold_by=seller)


class Migration(migrations.Migration):
    dependencies = [("traders", "0003_handovers"), ("world", "0021_rewards_once")]

    operations = [migrations.RunPython(name_sellers, migrations.RunPython.noop)]
