import pytest

from tests.support.api import fix_at, invalid_fields, ok, refusal
from tests.support.factories import HERE, give, north
from tests.support.feed_rig import FeedRig
from tests.support.npcs import reread
from tests.support.rooms import make_collectible, make_room, make_rule, take

pytestmark = pytest.mark.usefixtures("clock")


def test_the_five_checks_in_their_order(game, gm_api, player, player_api, rival_api):
    gm_api.configure(inventorySlots=1)
    give(player)
    make_room(game)
    assert refusal(take(player_api, number=9)) == "NO_COLLECTIBLES"
    make_collectible(game)
    second = make_collectible(game)
    assert refusal(take(player_api, number=9)) == "NOT_IN_ROOM"
    for api in (player_api, rival_api):
        ok(api.request("POST", "rooms/1/enter"))
    assert refusal(take(player_api, number=9)) == "NO_SUCH_COLLECTIBLE"
    ok(take(rival_api))
    assert refusal(take(player_api)) == "NOT_AVAILABLE"
    assert refusal(take(player_api, number=2)) == "INVENTORY_FULL"
    assert (reread(second).available, reread(second).due_at) == (True, None)


def test_a_take_counts_toward_a_quest(game, gm_api, player_api):
    make_collectible(game)
    quest = ok(gm_api.post("quests", title="Q", objectives=[{"kind": "collect", "targetId": 20, "count": 1}]))
    ok(player_api.post(f"quests/{quest['id']}/accept")), ok(player_api.post("rooms/1/enter"))
    assert ok(take(player_api)) == {"slot": 1, "item": 20, "name": "Thing 20"}
    assert player_api.me()["quests"][0]["status"] == "completed"


def test_a_door_code(game, player_api, rival_api):
    make_room(game, entry="code", code="Red 7")
    assert "Red" not in str(player_api.me())
    assert [rival_api.post("rooms/1/enter", code="x").status_code for _ in range(6)] == [409] * 5 + [429]
    assert ok(player_api.post("rooms/1/enter", code="red7"))["number"] == 1


def test_a_circle_lets_in_and_walking_out_leaves(game, player_api):
    make_room(game, entry="circle", radius_meters=20, **HERE._asdict())
    assert "latitude" in invalid_fields(player_api.post("rooms/1/enter"))
    assert refusal(player_api.post("rooms/1/enter", **fix_at(north(26)))) == "TOO_FAR"
    ok(player_api.post("rooms/1/enter", **fix_at(north(24))))
    assert player_api.locate(north(60), accuracy=80)["room"]
    assert player_api.locate(north(60))["room"] is None


def test_a_player_whose_gps_dies_indoors_stays_in_the_room_for_a_while(game, player_api, clock):
    make_room(game, entry="circle", radius_meters=20, **HERE._asdict()), make_collectible(game)
    ok(player_api.post("rooms/1/enter", **fix_at(HERE)))
    clock.tick(minutes=14)
    ok(take(player_api))


def test_the_four_messages_stay_in_their_room(game, other_game, new_player_api, clock):
    make_rule(game, 20, 58, 60)
    make_collectible(game, 1), make_collectible(game, 2, item=7), make_room(other_game, 3)
    rig, apis = FeedRig(game), [new_player_api(name) for name in "ABC"]
    pdas = [rig.join(api.player) for api in apis]
    for api, room in zip(apis, (1, 1, 2), strict=True):
        ok(api.post(f"rooms/{room}/enter"))
    assert apis[0].post("rooms/3/enter").status_code == 404
    for step in (lambda: ok(take(apis[0])), lambda: clock.tick(minutes=30), lambda: clock.tick(minutes=60)):
        rig.catch_up()
        step()
    rig.catch_up()
    assert [pda.codes for pda in pdas] == [[32, 34, 33, 32, 132], [32, 34, 32, 132], [32]]
