from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from tests.support.admin import Admin, list_of, page_of
from tests.support.api import fix_at, ok, refusal
from tests.support.factories import HERE
from tests.support.story import Story, quests_of
from tests.support.traders import carry, line, offers, open_trader, pay, trade
from traders.models import Trader
from world.engine.flaws import flaws_of
from world.quests.models import Quest


@pytest.fixture
def trader(gm_api, medkit):
    return open_trader(gm_api, line(medkit, 35))


@pytest.fixture
def errand(gm_api, trader, medkit):
    def make(title="Q", item=medkit, count=1, **values):
        goal = {"kind": "deliver", "targetId": str(item.pk), "traderId": trader["id"], "count": count}
        return Story(gm_api).quest(
            title, objectives=[goal], **{"repeatable": True, "assigned": True} | values
        )

    return make


def test_what_a_trader_sold_is_no_delivery_to_it(game, player, player_api, rival_api, trader, errand, medkit):
    errand(rewardMoney=40)
    pay(player, 100)
    ok(trade(player_api, trader, buy={medkit: 2}))
    shown = offers(player_api, trader)
    assert (shown["deliveries"][0]["carried"], shown["buys"][0]["boughtHere"]) == (0, True)
    ok(trade(player_api, trader, sell=player.bag.all()[:1]))
    code = ok(player_api.post("handovers", entryIds=[str(player.bag.get().pk)]))["code"]
    ok(rival_api.post("handovers/accept", code=code))
    assert refusal(rival_api.post(f"traders/{trader['id']}/deliver", **fix_at(HERE))) == "NOT_AVAILABLE"
    assert quests_of(player_api) == quests_of(rival_api) == {"Q": ("active", [0])}
    carry(rival_api.player, medkit)
    ok(rival_api.post(f"traders/{trader['id']}/deliver", **fix_at(HERE)))
    assert str(rival_api.player.bag.get().sold_by) == trader["id"]
    assert flaws_of(game) == []


def test_an_upgrade_finds_the_seller_in_the_history(player, player_api, trader, medkit):
    pay(player, 100)
    ok(trade(player_api, trader, buy={medkit: 1}))
    player.bag.update(sold_by=None)
    migration = import_module("traders.migrations.0004_sellers_of_earlier_goods")
    migration.name_sellers(apps, SimpleNamespace(connection=connection))
    assert str(player.bag.get().sold_by) == trader["id"]


def test_a_quest_that_rewards_its_own_item_is_named_on_every_page(game, gm_api, trader, errand, medkit):
    (warning,) = errand(rewardItemId=str(medkit.pk))["warnings"]
    assert "rewards the Medkit that it asks for" in warning
    assert flaws_of(game) == ok(gm_api.get(f"traders/{trader['id']}"))["warnings"] == [warning]
    gm = Admin(game)
    for model in (Quest, Trader):
        assert warning in gm.text(page_of(model.objects.get()))
    assert warning not in gm.text(list_of(Quest))


def test_quests_that_feed_each_other(game, errand, medkit, moonlight):
    errand("A", medkit, rewardItemId=str(moonlight.pk))
    assert flaws_of(game) == []
    errand("B", moonlight, rewardItemId=str(medkit.pk))
    assert [flaw.partition("cost: ")[2] for flaw in flaws_of(game)] in (["A → B."], ["B → A."])


@pytest.mark.parametrize(
    ("values", "is_named"),
    [
        ({"rewardMoney": 21}, True),
        ({"rewardMoney": 20}, True),
        ({"rewardMoney": 20, "rewardXp": 0}, False),
        ({"rewardMoney": 19}, False),
        ({"rewardMoney": 21, "count": 2}, False),
        ({"rewardMoney": 99, "repeatable": False}, False),
        ({"rewardMoney": 99, "maxCompletions": 3}, False),
    ],
)
def test_a_delivery_that_brings_more_than_it_costs(gm_api, errand, medkit, values, is_named):
    """A medkit costs 50 at the Barman's, and sells for 30."""
    errand(**values)
    warnings = open_trader(gm_api, line(medkit, 50), name="Barman")["warnings"]
    assert ["from Barman for 50" in one for one in warnings] == [True] * is_named
