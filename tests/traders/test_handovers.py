import pytest

from game.audit import audit
from tests.support.api import PlayerApi, invalid_fields, ok, refusal
from tests.support.factories import give, make_game, make_player
from traders.actions.handovers import GUESSES, MOST_OPEN
from world.models import BagEntry
from world.players.actions import revoke_access


@pytest.fixture
def offer(gm_api, player_api):
    """Two things and 30 of the giver's 100."""
    ok(gm_api.post(f"players/{player_api.player.pk}/money", amount=100))
    ids = [str(give(player_api.player, name).pk) for name in ("Bolt", "Soul")]
    return ok(player_api.post("handovers", entryIds=ids, money=30))


def accept(api, offer):
    return api.post("handovers/accept", code=offer["code"])


def holdings(api):
    return list(api.bag().values()), api.me()["player"]["money"]


def test_the_giver_keeps_it_until_one_taker_gets_all_of_it(game, offer, player_api, rival_api):
    assert offer["url"].endswith(f"/pda/#handover={offer['code']}")
    seen = ok(rival_api.post("handovers/look", code=offer["code"].lower().replace("-", " ")))
    assert ([one["name"] for one in seen["items"]], seen["money"]) == (["Bolt", "Soul"], 30)
    assert refusal(accept(player_api, offer)) == "NOT_AVAILABLE"
    assert holdings(player_api) == (["Bolt", "Soul"], 100)

    assert ok(accept(rival_api, offer)) == seen
    assert refusal(accept(PlayerApi(make_player(game, "Late")), offer)) == "NOT_AVAILABLE"
    assert (holdings(player_api), holdings(rival_api)) == (([], 70), (["Bolt", "Soul"], 30))
    assert not BagEntry.objects.filter(found=True).exists()
    too_late = ok(player_api.post(f"handovers/{offer['id']}/cancel"))
    assert (too_late["state"], too_late["takenBy"]) == ("taken", rival_api.player.name)
    assert audit(game.pk) == []


def test_a_bag_with_room_for_a_part_gets_nothing_and_the_code_lasts(offer, gm_api, player_api, rival_api):
    gm_api.configure(inventorySlots=2)
    give(rival_api.player, "Rag")
    assert refusal(accept(rival_api, offer)) == "INVENTORY_FULL"
    assert (holdings(player_api), holdings(rival_api)) == ((["Bolt", "Soul"], 100), (["Rag"], 0))
    ok(rival_api.post("inventory/1/discard"))
    ok(accept(rival_api, offer))


def test_a_giver_who_no_longer_has_it_gives_nothing(offer, gm_api, player_api, rival_api):
    ok(gm_api.post(f"players/{player_api.player.pk}/money", amount=-71))
    assert refusal(accept(rival_api, offer)) == "NOT_ENOUGH_MONEY"
    ok(player_api.post("inventory/2/discard"))
    assert refusal(accept(rival_api, offer)) == "NOT_AVAILABLE"
    assert holdings(rival_api) == ([], 0)


def test_a_code_runs_out(clock, offer, player_api, rival_api):
    clock.shift(seconds=299)
    ok(rival_api.post("handovers/look", code=offer["code"]))
    clock.shift(seconds=1)
    assert refusal(accept(rival_api, offer)) == "NOT_AVAILABLE"
    assert ok(player_api.get(f"handovers/{offer['id']}"))["state"] == "expired"


def test_only_the_giver_cancels_and_may_in_a_pause(offer, gm_api, player_api, rival_api):
    route = f"handovers/{offer['id']}"
    assert rival_api.get(route).status_code == rival_api.post(f"{route}/cancel").status_code == 404
    ok(gm_api.post("game/pause"))
    assert refusal(accept(rival_api, offer)) == "PAUSED"
    assert ok(player_api.post(f"{route}/cancel"))["state"] == "cancelled"
    ok(gm_api.post("game/resume"))
    assert refusal(accept(rival_api, offer)) == "NOT_AVAILABLE"


def test_death_cancels_it(offer, player_api, rival_api):
    ok(player_api.post("life/die"))
    assert refusal(accept(rival_api, offer)) == "NOT_AVAILABLE"


def test_revoking_the_giver_cancels_it(offer, player_api, rival_api):
    revoke_access(player=player_api.player)
    assert refusal(accept(rival_api, offer)) == "NOT_AVAILABLE"


def test_a_code_is_unknown_in_another_game_and_guesses_are_limited(offer):
    stranger = PlayerApi(make_player(make_game("other"), "Stranger"))
    for _ in range(GUESSES.misses):
        assert refusal(accept(stranger, offer)) == "WRONG_CODE"
    assert stranger.post("handovers/look", code="x").status_code == 429


def test_only_what_one_has_can_be_offered_and_not_without_end(offer, player_api, rival_api):
    theirs = str(give(rival_api.player).pk)
    assert player_api.post("handovers").status_code == 422
    assert "money" in invalid_fields(player_api.post("handovers", money=-1))
    assert "entryIds" in invalid_fields(rival_api.post("handovers", entryIds=[theirs, theirs]))
    assert refusal(player_api.post("handovers", entryIds=[theirs])) == "NOT_AVAILABLE"
    assert refusal(player_api.post("handovers", money=101)) == "NOT_ENOUGH_MONEY"
    for _ in range(MOST_OPEN - 1):
        ok(player_api.post("handovers", money=1))
    assert refusal(player_api.post("handovers", money=1)) == "COOLDOWN"
