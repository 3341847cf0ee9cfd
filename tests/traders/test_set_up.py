import pytest
from django.core.exceptions import ValidationError

from game.audit import audit
from game.files import formats
from game.files.places.planning_choices import Choices
from tests.support.admin import Admin, list_of, page_of, table_errors
from tests.support.api import GmApi, invalid_fields, ok
from tests.support.areas import make_area
from tests.support.crew import Crew
from tests.support.factories import HERE, make_game, make_type, north
from tests.support.story import Story
from tests.support.traders import line, open_trader, trade
from traders.models import Stock, Trader
from world.areas.actions import stranded_spawns
from world.files.text import File
from world.games.actions.cloning import clone_game


def shelves(game):
    rows = Stock.objects.filter(game=game).order_by("item__name")
    return list(rows.values_list("item__name", "price", "count", "left"))


def load(game, name, content, role=""):
    return formats.import_files(game, [File(name, content)], Choices(role=role), by="gm")


def test_an_edit_keeps_the_counts_that_it_does_not_touch(game, gm_api, player_api, clock, medkit, moonlight):
    trader = open_trader(gm_api, line(medkit, 0, count=3, restockMinutes=10), line(moonlight, 0, count=3))
    route = f"traders/{trader['id']}"
    ok(trade(player_api, trader, buy={medkit: 1, moonlight: 1}))
    clock.tick(minutes=3)
    ok(gm_api.patch(route, name="Barman"))
    ok(gm_api.patch(route, stock=[line(medkit, 50, count=3, restockMinutes=5), line(moonlight, 0, count=9)]))
    assert shelves(game) == [("Medkit", 50, 3, 2), ("Moonlight", 0, 9, 9)]
    clock.tick(minutes=2)
    assert shelves(game)[0] == ("Medkit", 50, 3, 3)
    ok(gm_api.patch(route, stock=[line(moonlight, 0)]))
    assert shelves(game) == [("Moonlight", 0, None, None)]
    assert audit(game.pk) == []


def test_a_bad_trader_is_not_made(gm_api, other_game, medkit):
    for bad in (
        {"name": ""},
        {"buyPercent": -1},
        {"teamIds": ["0" * 32]},
        {"stock": [line(medkit, -1)]},
        {"stock": [line(medkit, 1, count=-1)]},
        {"stock": [line(medkit, 1, restockMinutes=5)]},
        {"stock": [line(medkit, 1, count=1, restockMinutes=0)]},
        {"stock": [line(medkit, 1), line(medkit, 2)]},
        {"stock": [line(make_type(other_game), 1)]},
    ):
        assert set(invalid_fields(gm_api.post("traders", **{"name": "S", **HERE._asdict(), **bad}))) == set(
            bad
        )
    assert not Trader.objects.exists()


def test_a_profitable_round_trip_is_warned_of(gm_api, medkit):
    duty, freedom = map(Story(gm_api).team, ("Duty", "Freedom"))
    assert open_trader(gm_api, line(medkit, 30), teamIds=[duty])["warnings"] == []
    assert open_trader(gm_api, name="Skinflint", buyPercent=200, teamIds=[freedom])["warnings"] == []
    assert open_trader(gm_api, name="Barman", buyPercent=110)["warnings"] == [
        "Players can buy Medkit from Sidorovich for 30 and sell it to Barman for 33, at a profit."
    ]
    assert [len(one["warnings"]) for one in ok(gm_api.get("traders"))["items"]] == [1, 1, 0]


def test_a_marshal_moves_and_restocks(game, gm_api, player_api, medkit):
    trader = open_trader(gm_api, line(medkit, 0, count=1))
    marshal, route = Crew(game, "marshal"), f"traders/{trader['id']}"
    ok(trade(player_api, trader, buy={medkit: 1}))
    assert ok(marshal.post(f"{route}/restock"))["stock"][0]["left"] == 1
    ok(marshal.patch(route, **north(50)._asdict()))
    assert marshal.patch(route, buyPercent=1).status_code == marshal.delete(route).status_code == 403


def test_it_stands_on_allowed_ground(game, gm_api):
    open_trader(gm_api)
    make_area(game, "no-go", -50, -50, 50, 50)
    assert [row.name for row, _place in stranded_spawns(game)] == ["Sidorovich"]
    assert "latitude" in invalid_fields(gm_api.post("traders", name="B", **HERE._asdict()))


def test_the_form(game, gm_api, player_api, other_game, medkit, moonlight):
    make_type(other_game, "Secret")
    gm, add = Admin(game), f"{list_of(Trader)}add/"
    assert "Secret" not in gm.text(add)
    row = {
        "stock-TOTAL_FORMS": 1,
        "stock-0-item": medkit.pk,
        "stock-0-price": 0,
        "stock-0-restock_minutes": 5,
    }
    typed = {"name": "Sidorovich", "latitude": f"{HERE.latitude}, {HERE.longitude}", **row}
    assert "count" in table_errors(gm.submit(add, **typed))[0]
    gm.save(add, **typed, **{"stock-0-count": 3})
    assert "at a profit" in gm.text(list_of(Trader))
    trader = Trader.objects.get()
    assert "at a profit" in gm.text(page_of(trader))

    opened = gm.open_form(page_of(trader))
    ok(trade(player_api, {"id": trader.pk}, buy={medkit: 1}))
    gm.save(page_of(trader), opened, **{"stock-0-price": 45})
    assert shelves(game) == [("Medkit", 45, 3, 2)]
    gm.run_action("restock", trader)
    assert shelves(game) == [("Medkit", 45, 3, 3)]
    again = {"stock-TOTAL_FORMS": 2, "stock-0-DELETE": "on", "stock-1-item": medkit.pk, "stock-1-price": 50}
    gm.save(page_of(trader), **again)
    assert shelves(game) == [("Medkit", 50, None, None)]
    gm.post(f"{list_of(Trader)}{trader.pk}/delete/", {"post": "yes"})
    assert not Trader.objects.exists()


@pytest.mark.parametrize("way", ["clone", "game.zip"])
def test_a_copy_has_full_shelves_and_its_own_deliveries(game, gm_api, player_api, medkit, way):
    trader = open_trader(gm_api, line(medkit, 0, count=2, restockMinutes=5), buyPercent=70)
    Story(gm_api).quest(
        objectives=[{"kind": "deliver", "targetId": str(medkit.pk), "traderId": trader["id"]}]
    )
    ok(trade(player_api, trader, buy={medkit: 2}))
    if way == "clone":
        copy = clone_game(source=game, name="Next", slug="next", starts_at=None)
    else:
        load(copy := make_game("next"), way, formats.export(game, way))
    (copied,) = ok(GmApi(copy).get("traders"))["items"]
    (quest,) = ok(GmApi(copy).get("quests"))["items"]
    assert (copied["buyPercent"], copied["stock"][0]["restocksAt"]) == (70, None)
    assert shelves(copy) == [("Medkit", 0, 2, 2)]
    (goal,) = quest["objectives"]
    assert (goal["targetId"], goal["traderId"]) == (copied["stock"][0]["itemId"], copied["id"])
    assert audit(copy.pk) == []


def test_points_in_a_file_become_traders(game):
    with pytest.raises(ValidationError):
        load(game, "a.csv", b"name,lat,lng,buy_percent\nSidorovich,50,30,5000\n", "traders")
    load(game, "a.csv", b"name,lat,lng,buy_percent\nSidorovich,50,30,60%\nBarman,50.01,30,\n", "traders")
    load(copy := make_game("next"), "game.geojson", formats.export(game, "game.geojson"))
    rows = Trader.objects.filter(game=copy).values_list("name", "buy_percent")
    assert list(rows) == [("Barman", 100), ("Sidorovich", 60)]


def test_the_list_leads_to_the_counter_once_there_is_a_trader(game, gm_api):
    gm = Admin(game)
    assert "/admin/counter/" not in gm.text(list_of(Trader))
    open_trader(gm_api)
    assert "/admin/counter/" in gm.text(list_of(Trader))
