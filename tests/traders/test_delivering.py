import pytest

from game.audit import audit
from game.rehearsal.report import rehearse
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import fix_at, invalid_fields, ok, refusal
from tests.support.factories import HERE, north
from tests.support.story import Story, quests_of
from tests.support.traders import carry, line, offers, open_trader, trade
from world.quests.models import Quest


@pytest.fixture
def trader(gm_api):
    return open_trader(gm_api)


@pytest.fixture
def order(gm_api, trader, medkit):
    def make(count, title="Q", **values):
        goal = {"kind": "deliver", "targetId": str(medkit.pk), "traderId": trader["id"], "count": count}
        return Story(gm_api).quest(title, objectives=[goal], **{"assigned": True} | values)

    return make


def deliver(player_api, trader, at=HERE, **body):
    return player_api.post(f"traders/{trader['id']}/deliver", **fix_at(at), **body)


def test_it_takes_what_is_missing_and_pays_nothing(game, player, player_api, trader, order, medkit):
    order(2)
    assert refusal(deliver(player_api, trader)) == "NOT_AVAILABLE"
    carry(player, medkit)
    assert refusal(deliver(player_api, trader, north(40))) == "TOO_FAR"
    assert ok(deliver(player_api, trader))["delivered"][0]["count"] == 1
    carry(player, medkit), carry(player, medkit)
    assert [(one["missing"], one["carried"]) for one in offers(player_api, trader)["deliveries"]] == [(1, 2)]
    ok(deliver(player_api, trader))
    assert quests_of(player_api) == {"Q": ("completed", [2])}
    after = offers(player_api, trader)
    assert (after["money"], len(after["buys"]), after["deliveries"]) == (0, 1, [])
    assert refusal(deliver(player_api, trader)) == "NOT_AVAILABLE"
    assert audit(game.pk) == []


def test_one_item_serves_one_quest(player, player_api, trader, order, medkit):
    order(1, "A"), order(1, "B")
    chosen = order(1, "C")
    first, _second = carry(player, medkit), carry(player, medkit)
    ok(trade(player_api, trader, sell=[first]))
    ok(deliver(player_api, trader, questId=chosen["id"]))
    assert [status for status, _progress in quests_of(player_api).values()].count("active") == 1
    assert quests_of(player_api)["C"] == ("completed", [1])


def test_bought_goods_count_when_sold_to_that_trader(gm_api, player, player_api, trader, order, medkit):
    order(1)
    other = open_trader(gm_api, line(medkit, 0), name="Barman")
    ok(trade(player_api, other, buy={medkit: 2}))
    ok(trade(player_api, other, sell=player.bag.all()[:1]))
    assert quests_of(player_api) == {"Q": ("active", [0])}
    assert ok(trade(player_api, trader, sell=player.bag.all())) == {"money": 60}
    assert quests_of(player_api) == {"Q": ("completed", [1])}


def test_a_reward_waits_for_the_basket(game, gm_api, player, player_api, trader, order, medkit, moonlight):
    gm_api.configure(inventorySlots=1)
    order(1, rewardItemId=str(moonlight.pk))
    ok(gm_api.patch(f"traders/{trader['id']}", stock=[line(medkit, 0)]))
    ok(trade(player_api, trader, sell=[carry(player, medkit)], buy={medkit: 1}))
    assert set(player.bag.values_list("item__name", "slot")) == {("Medkit", 1), ("Moonlight", None)}
    assert audit(game.pk) == []


def test_the_api_takes_back_what_it_shows(gm_api, player, player_api, trader, order, medkit):
    quest = order(2)
    carry(player, medkit)
    ok(deliver(player_api, trader))
    (goal,) = quest["objectives"]
    assert goal["traderId"] == goal["secondTargetId"] == trader["id"]
    Story(gm_api).edit(quest, objectives=[goal | {"count": 3}])
    assert quests_of(player_api) == {"Q": ("active", [1])}
    bare = {"kind": "deliver", "targetId": goal["targetId"]}
    for bad in (
        bare,
        bare | {"traderId": goal["targetId"]},
        goal | {"traderId": 1},
        goal | {"kind": "collect"},
    ):
        assert invalid_fields(gm_api.post("quests", title="Bad", objectives=[bad]))
    assert "These quests" in gm_api.delete(f"traders/{trader['id']}").json()["error"]["message"]


def test_the_quest_form(game, trader, medkit):
    gm = Admin(game)
    row = {"kind": "deliver", "deliver_item": medkit.pk, "deliver_trader": trader["id"], "count": 3}
    gm.save(f"{list_of(Quest)}add/", title="Q", **{f"objectives-0-{name}": one for name, one in row.items()})
    gm.save(page_of(Quest.objects.get()), title="Renamed")
    assert "3 × Medkit → Sidorovich" in gm.text(list_of(Quest))
    assert page_of(Quest.objects.get()) in gm.text(f"/admin/traders/trader/{trader['id']}/delete/")


def test_a_rehearsal_says_that_it_cannot_simulate_it(game, order):
    order(1)
    (quest,) = rehearse(game, players=2, hours=1, seed=1)["quests"]
    assert [one["kind"] for one in quest["notSimulated"]] == ["deliver"]
