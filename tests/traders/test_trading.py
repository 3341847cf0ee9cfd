from tests.support.api import ok
from tests.support.factories import give
from tests.support.traders import line, offers, open_trader, trade


def test_a_sale_pays_and_makes_room_for_a_purchase(gm_api, player, player_api, medkit, moonlight):
    gm_api.configure(inventorySlots=1)
    trader = open_trader(gm_api, line(medkit, 40, count=2), buyPercent=50)
    give(player, "Moonlight")
    assert [one["price"] for one in offers(player_api, trader)["buys"]] == [50]
    answer = trade(player_api, trader, sell=player.bag.all(), buy={medkit: 1}, expectedBalance=10)
    assert ok(answer) == {"money": 10}
    assert [(one.item, one.found) for one in player.bag.all()] == [(medkit, False)]
    assert offers(player_api, trader)["stock"][0]["count"] == 1
    assert player_api.me()["game"]["hasTraders"]
