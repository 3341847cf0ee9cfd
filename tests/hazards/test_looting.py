from tests.hazards.life_rig import audited as audited
from tests.hazards.life_rig import die, new_team, state_of
from tests.hazards.life_rig import walk as walk
from tests.support.api import ok, refusal
from tests.support.factories import give
from world.items.audit import every_item_in_one_bag


def test_a_body_is_looted_once(game, gm_api, player_api, rival_api, new_player_api):
    give(player_api.player), give(player_api.player)
    ok(gm_api.post(f"players/{player_api.player.pk}/money", amount=59))
    code = die(player_api)
    taken = ok(rival_api.post("life/loot", code=f"{code[:4]}-{code[4:]}".lower()))
    assert (taken["items"], taken["money"]) == (["Bolt"], 5)
    assert refusal(new_player_api("Third").post("life/loot", code=code)) == "NOT_AVAILABLE"
    victim = state_of(player_api)
    assert (victim["money"], victim["lootCode"], victim["death"]["loot"]) == (54, None, taken)
    assert [entry["found"] for entry in rival_api.me()["inventory"]] == [False]
    assert list(every_item_in_one_bag(game)) == []


def test_who_may_not_loot(clock, gm_api, player_api, rival_api, new_player_api):
    mate = new_player_api("Mate")
    new_team(gm_api, "Duty", player_api, mate)
    code = die(player_api)
    assert refusal(mate.post("life/loot", code=code)) == "NOT_AVAILABLE"
    assert refusal(player_api.post("life/loot", code=code)) == "DEAD"
    clock.shift(seconds=300)
    assert refusal(rival_api.post("life/loot", code=code)) == "WRONG_CODE"


def test_a_full_bag_takes_nothing_and_may_try_again(gm_api, player_api, rival_api):
    gm_api.configure(inventorySlots=2, lootItems=2)
    for api in (player_api, rival_api) * 2:
        give(api.player)
    code = die(player_api)
    assert refusal(rival_api.post("life/loot", code=code)) == "INVENTORY_FULL"
    ok(rival_api.post("inventory/1/discard"))
    assert len(ok(rival_api.post("life/loot", code=code))["items"]) == 1


def test_guessing_is_limited(player_api, rival_api):
    code = die(player_api)
    assert {refusal(rival_api.post("life/loot", code="-")) for _guess in range(10)} == {"WRONG_CODE"}
    assert rival_api.post("life/loot", code=code).status_code == 429
