import pytest

from tests.support.api import ok, refusal
from tests.support.factories import make_quest, make_type
from world.quests.actions.quests import save_quest
from world.quests.queries.objectives import Goal

pytestmark = pytest.mark.usefixtures("clock", "no_hold")


def standing(api):
    """The only quest's status and progress, and the player's XP."""
    snapshot = api.me()
    (quest,) = snapshot["quests"]
    return quest["status"], [goal["progress"] for goal in quest["objectives"]], snapshot["player"]["xp"]


@pytest.fixture
def collect(gm_api, player_api):
    return lambda name="Moonlight": player_api.pick_up(gm_api.spawn(type_name=name))


def test_a_quest_made_by_api_is_offered_to_players(gm_api, player_api):
    kind = ok(gm_api.post("artifact-types", name="Flash"))
    objectives = [{"kind": "collect", "targetId": kind["id"], "count": 2}]
    made = ok(gm_api.post("quests", title="Two", objectives=objectives))
    (quest,) = player_api.me()["quests"]
    assert (quest["id"], quest["title"], quest["status"]) == (made["id"], "Two", "available")
    assert quest["objectives"] == [{"kind": "collect", "name": "Flash", "count": 2, "progress": 0}]


def test_progress_counts_from_acceptance_and_survives_discarding(game, collect, player_api, rival_api):
    quest = make_quest(game)
    collect()
    ok(player_api.accept(quest))
    ok(rival_api.accept(quest))
    collect("Flash")
    ok(player_api.post(f"inventory/{collect()['slot']}/discard"))
    ok(player_api.accept(quest))
    assert standing(player_api) == ("active", [1], 0)
    assert standing(rival_api) == ("active", [0], 0)


def test_every_objective_is_needed_and_the_reward_is_paid_once(game, collect, player_api):
    quest = make_quest(game, {"Moonlight": 1, "Flash": 1}, reward_xp=70)
    ok(player_api.accept(quest))
    collect()
    collect()
    assert standing(player_api) == ("active", [1, 0], 0)
    collect("Flash")
    collect("Flash")
    assert refusal(player_api.accept(quest)) == "NOT_AVAILABLE"
    assert standing(player_api) == ("completed", [1, 1], 70)


def test_a_repeatable_quest_pays_for_each_completion(game, collect, player_api):
    quest = make_quest(game, {"Moonlight": 1}, reward_xp=70, repeatable=True)
    for earned in (0, 70):
        ok(player_api.accept(quest))
        assert standing(player_api) == ("active", [0], earned)
        collect()
    assert standing(player_api) == ("completed", [1], 140)


@pytest.mark.parametrize(
    ("room", "bag"), [("discard", {1: "Medal"}), ("bigger bag", {1: "Moonlight", 2: "Medal"})]
)
def test_a_reward_item_waits_for_a_free_slot(game, collect, gm_api, player_api, room, bag):
    gm_api.configure(inventorySlots=1)
    ok(player_api.accept(make_quest(game, {"Moonlight": 1}, reward_item=make_type(game, "Medal"))))
    collect()
    assert (player_api.bag(), player_api.me()["quests"][0]["rewardWaiting"]) == ({1: "Moonlight"}, True)
    ok(
        player_api.post("inventory/1/discard")
        if room == "discard"
        else gm_api.patch("game", inventorySlots=5)
    )
    assert (player_api.bag(), player_api.me()["quests"][0]["rewardWaiting"]) == (bag, False)


def test_lowering_a_count_completes_those_who_have_enough(game, collect, player_api):
    quest = make_quest(game, reward_xp=70)
    ok(player_api.accept(quest))
    collect()
    save_quest(quest=quest, goals=[Goal(make_type(game), 1)])
    assert standing(player_api) == ("completed", [1], 70)


def test_one_respawning_artifact_is_enough_for_several_players(clock, game, gm_api, player_api, rival_api):
    quest, artifact = make_quest(game, reward_xp=70), gm_api.spawn(respawnEnabled=True)
    for api in [player_api, rival_api] * 3:
        ok(api.accept(quest))
        api.pick_up(gm_api.reread(artifact))
        clock.tick(minutes=30)
    assert standing(player_api) == standing(rival_api) == ("completed", [3], 70)


def test_the_quest_says_so_while_all_that_it_needs_is_respawning(clock, game, gm_api, player_api):
    ok(player_api.accept(make_quest(game)))
    messages = []
    for artifact in [gm_api.spawn(respawnEnabled=True), gm_api.spawn(respawnEnabled=True)]:
        player_api.pick_up(artifact)
        messages.append(player_api.me()["quests"][0]["message"])
    assert messages == ["", "Artifact respawning, check back later"]
    clock.tick(minutes=30)
    assert player_api.me()["quests"][0]["message"] == ""
