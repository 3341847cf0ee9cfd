from tests.support.api import ok, refusal
from tests.support.factories import give


def test_the_first_free_slot_is_used(no_hold, gm_api, player, player_api):
    for name in "ABC":
        give(player, name)
    ok(player_api.post("inventory/2/discard"))
    assert [player_api.pick_up(gm_api.spawn())["slot"] for _pickup in range(2)] == [2, 4]
    assert player_api.bag() == {1: "A", 2: "Moonlight", 3: "C", 4: "Moonlight"}


def test_a_player_discards_only_from_their_own_bag(player, player_api, rival_api):
    give(player)
    assert refusal(rival_api.post("inventory/1/discard")) == "NOT_AVAILABLE"
    assert player_api.bag() == {1: "Bolt"}


def test_a_repeated_discard_spares_what_took_the_slot(player, player_api):
    path = f"inventory/1/discard?entry={give(player).pk}"
    ok(player_api.post(path))
    give(player, "Flash")
    assert refusal(player_api.post(path)) == "NOT_AVAILABLE"
    assert player_api.bag() == {1: "Flash"}


def test_an_impossible_slot_is_just_empty(player_api):
    assert {refusal(player_api.post(f"inventory/{slot}/discard")) for slot in (0, -1, 10**30)} == {
        "NOT_AVAILABLE"
    }


def test_a_shrunken_bag_keeps_its_items_and_counts_them(gm_api, player, player_api):
    for name in "ABC":
        give(player, name)
    gm_api.configure(inventorySlots=2)
    ok(player_api.post("inventory/1/discard"))
    assert player_api.bag() == {2: "B", 3: "C"}
    assert refusal(player_api.start(gm_api.spawn())) == "INVENTORY_FULL"
