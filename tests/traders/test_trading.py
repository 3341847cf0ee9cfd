import uuid

import pytest

from game.audit import audit
from tests.support.api import fix_at, invalid_fields, ok, refusal
from tests.support.factories import HERE, make_quest, north
from tests.support.feed_rig import FeedRig
from tests.support.story import Story, quests_of
from tests.support.traders import carry, line, offers, open_trader, pay, trade
from traders.actions.trading import Basket, exchange
from traders.models import Stock, Trader
from world.actions.playing import turn_of
from world.models import Attempt


def left(player_api, trader):
    return [one["count"] for one in offers(player_api, trader)["stock"]]


def test_a_sale_pays_and_makes_room_for_a_purchase(game, gm_api, player, player_api, medkit, moonlight):
    gm_api.configure(inventorySlots=1)
    trader = open_trader(gm_api, line(medkit, 40, count=2), buyPercent=50)
    entry = carry(player, moonlight)
    assert [one["price"] for one in offers(player_api, trader)["buys"]] == [50]
    assert ok(trade(player_api, trader, sell=[entry], buy={medkit: 1}, expectedBalance=10)) == {"money": 10}
    assert [(one.item, one.found) for one in player.bag.all()] == [(medkit, False)]
    assert list(game.ledger.order_by("pk").values_list("source", "amount")) == [
        ("sale", 50),
        ("purchase", -40),
    ]
    assert left(player_api, trader) == [1]
    assert audit(game.pk) == []


@pytest.mark.parametrize(
    ("count", "how", "code"),
    [
        (1, {"at": north(26)}, "TOO_FAR"),
        (1, {"accuracy": 80}, "POOR_FIX"),
        (1, {"expectedBalance": 0}, "PRICE_CHANGED"),
        (2, {}, "INVENTORY_FULL"),
        (3, {}, "NOT_ENOUGH_MONEY"),
        (4, {}, "NOT_AVAILABLE"),
    ],
)
def test_a_refused_basket_changes_nothing(
    game, gm_api, player, player_api, medkit, moonlight, count, how, code
):
    gm_api.configure(inventorySlots=1)
    trader = open_trader(gm_api, line(medkit, 40, count=3))
    entry = carry(player, moonlight)
    before = offers(player_api, trader)
    assert refusal(trade(player_api, trader, sell=[entry], buy={medkit: count}, **how)) == code
    assert offers(player_api, trader) == before
    assert not game.ledger.exists()
    assert list(Attempt.objects.values_list("action", "target", "refusal")) == [("trade", "Sidorovich", code)]
    ok(trade(player_api, trader, sell=[entry], at=north(24)))


def test_only_what_is_in_the_bag_or_on_the_shelf(gm_api, player, player_api, rival_api, medkit, moonlight):
    trader = open_trader(gm_api, line(medkit, 0, count=1))
    entry = carry(player, moonlight)
    assert refusal(trade(rival_api, trader, sell=[entry])) == "NOT_AVAILABLE"
    assert refusal(trade(player_api, trader, buy={moonlight: 1})) == "NOT_AVAILABLE"
    twice = [{"itemId": str(medkit.pk), "count": 1}] * 2
    assert (
        refusal(player_api.post(f"traders/{trader['id']}/trade", buy=twice, **fix_at(HERE)))
        == "NOT_AVAILABLE"
    )
    for bad in ({}, {"sell": [entry, entry]}, {"buy": {medkit: 0}}, {"buy": {medkit: 101}}):
        assert invalid_fields(trade(player_api, trader, **bad))
    ok(trade(player_api, trader, sell=[entry]))
    assert refusal(trade(player_api, trader, sell=[entry])) == "NOT_AVAILABLE"


def test_what_is_bought_is_no_find(game, gm_api, player_api, medkit):
    ok(player_api.post(f"quests/{make_quest(game, {'Medkit': 1}).pk}/accept"))
    ok(trade(player_api, open_trader(gm_api, line(medkit, 0)), buy={medkit: 2}))
    assert quests_of(player_api) == {"Collect": ("active", [0])}


def test_an_agreed_total_is_booked_beside_the_list_prices(game, gm_api, player, medkit):
    trader = Trader.objects.get(pk=open_trader(gm_api, line(medkit, 40))["id"])
    pay(player, 25)
    with turn_of(player) as (lock, present):
        exchange(lock, present, trader, Basket([], {medkit.pk: 1}), agreed_total=25)
    booked = game.ledger.order_by("pk").values_list("source", "amount", "balance")
    assert list(booked)[1:] == [("haggling", 15, 40), ("purchase", -40, 0)]


def test_another_teams_trader_is_unknown(gm_api, player_api, medkit):
    theirs = open_trader(gm_api, line(medkit, 0), teamIds=[Story(gm_api).team("Duty")])
    assert player_api.me()["markers"] == []

    def answers(trader):
        route = f"traders/{trader['id']}"
        asked = [player_api.get(route), player_api.post(f"{route}/deliver", **fix_at(HERE))]
        asked.append(trade(player_api, trader, buy={medkit: 1}, at=north(500)))
        return [(one.status_code, one.json()) for one in asked]

    assert answers(theirs) == answers({"id": uuid.uuid4()})
    assert {status for status, _body in answers(theirs)} == {404}


def test_maps_follow_traders_and_trades(game, gm_api, player, player_api, medkit):
    rig = FeedRig(game)
    pda = rig.join(player)
    assert not player_api.me()["game"]["hasTraders"]
    trader = open_trader(gm_api, line(medkit, 0))
    ok(trade(player_api, trader, buy={medkit: 1}))
    rig.catch_up()
    assert pda.state["game"]["hasTraders"]
    assert pda.state["player"] == player_api.me()["player"]
    assert [(one["id"], one["kind"]) for one in player_api.me()["markers"]] == [(trader["id"], "trader")]
    ok(gm_api.delete(f"traders/{trader['id']}"))
    rig.catch_up()
    assert not pda.markers
    assert not pda.state["game"]["hasTraders"]


def test_restocking_follows_the_games_clock(game, gm_api, player_api, clock, medkit):
    trader = open_trader(gm_api, line(medkit, 0, count=2, restockMinutes=10))
    ok(trade(player_api, trader, buy={medkit: 1}))
    clock.tick(minutes=4)
    ok(trade(player_api, trader, buy={medkit: 1}))
    ok(gm_api.post("game/pause"))
    clock.tick(hours=1)
    ok(gm_api.post("game/resume"))
    assert offers(player_api, trader)["stock"][0]["restocksInSeconds"] == 360
    gm_api.fast_forward(359)
    assert refusal(trade(player_api, trader, buy={medkit: 1})) == "NOT_AVAILABLE"
    clock.tick(seconds=1)
    assert Stock.objects.get().left == 2

    ok(trade(player_api, trader, buy={medkit: 2}))
    clock.shift(minutes=10)
    assert left(player_api, trader) == [2], "a late tick changes nothing"
    ok(trade(player_api, trader, buy={medkit: 1}))
    assert left(player_api, trader) == [1]
    assert audit(game.pk) == []


def test_the_audit_notices_stock_from_nowhere(game, gm_api, player_api, medkit):
    trader = open_trader(gm_api, line(medkit, 0, count=1))
    ok(trade(player_api, trader, buy={medkit: 1}))
    Stock.objects.update(left=1)
    assert audit(game.pk) == ["Medkit (Sidorovich) has 1 left, but the history leaves 0."]
    ok(trade(player_api, trader, buy={medkit: 1}))
    assert "below zero" in audit(game.pk)[0]
