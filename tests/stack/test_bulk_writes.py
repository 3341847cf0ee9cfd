"""`world.db.bulk` writes its own SQL, and other SQL for each database."""

import pytest

from tests.support.migrated import migrated_database, migrated_folder
from tests.support.server import Server

ROUND_TRIP = r"""
from datetime import UTC, datetime
from uuid import uuid4
from world.db import bulk

bulk.ROWS_A_DOCUMENT = 150
game = Game.objects.create(name="Zone", slug="zone")
moment, text = datetime(2031, 3, 30, 1, 2, 3, 456789, UTC), "Сталкер '\"\\ %s 🌲"

def events(first, count):
    data = {"at": moment, "id": game.slug, "nested": [None, 1.5, {"text": text}]}
    return [
        Event(game=game, number=number, at=moment, kind="a.b", label=text, data=data)
        for number in range(first, first + count)
    ]

def stored(first):
    rows = Event.objects.filter(number__range=(first, first + 999)).order_by("number")
    return list(rows.values_list("at", "label", "actor", "player_id", "data"))

for first, count in ((2000, 1), (4000, 400)):
    Event.objects.bulk_create(events(first, count))
    bulk.insert_all(events(first + 1000, count))
    assert stored(first) == stored(first + 1000) and len(stored(first)) == count

    rows, someone = list(Event.objects.filter(number__range=(first, first + 999))), uuid4()
    with bulk.saving_changes(rows):
        for row in rows:
            row.player_id, row.data = someone, {"number": row.number}
    Event.objects.filter(number=first).update(actor="overwritten by a whole save")
    bulk.save_all(rows)
    assert stored(first) == [(moment, text, "", someone, {"number": first + at}) for at in range(count)]

players = [Player.objects.create(game=game, name=name).pk for name in "ab"]
for latitude in (1e-7, 50.123456789012345):
    columns = {"latitude": latitude, "longitude": -30, "accuracy": 5, "at": moment, "from_tracker": False}
    bulk.replace_all(LastPosition, {"player_id": players} | {key: [one] * 2 for key, one in columns.items()})
    assert list(LastPosition.objects.values(*columns)) == [columns] * 2
print("alike")
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_it_stores_what_the_orm_would(database, tmp_path, request):
    on_postgres = database == "postgresql"
    env = {"DATABASE_URL": migrated_database(request.getfixturevalue("postgres"))} if on_postgres else {}
    with Server(migrated_folder(tmp_path), env) as server:
        assert server.python(ROUND_TRIP).strip() == "alike"
