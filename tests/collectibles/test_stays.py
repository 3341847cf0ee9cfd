"""A player keeps a room only while something shows that they are in it."""

import pytest

from collectibles.models import Room
from tests.support.api import fix_at, ok, refusal
from tests.support.factories import HERE, make_type, north
from tests.support.rooms import make_collectible, make_room, take
from tests.support.traders import line, open_trader, pay, trade
from world.models import Jump
from world.tracking import positions


@pytest.fixture
def inside(clock, game, player_api):
    make_room(game, entry=Room.Entry.CIRCLE, radius_meters=20, **HERE._asdict())
    make_collectible(game)
    ok(player_api.post("rooms/1/enter", **fix_at(HERE)))


@pytest.mark.parametrize("passing", ["shift", "tick", "fast-forward"])
def test_with_gps_off_it_lapses(clock, gm_api, player_api, inside, passing):
    def wait(minutes):
        if passing == "fast-forward":
            clock.shift(seconds=1)
            gm_api.fast_forward(minutes * 60)
            clock.shift(seconds=1)
        else:
            getattr(clock, passing)(minutes=minutes)

    wait(10)
    # A fix that poor is passed over while the last good one is only seconds old.
    player_api.locate(HERE, accuracy=40 if passing == "fast-forward" else 80)
    wait(14)
    ok(take(player_api))
    wait(2)
    assert refusal(take(player_api)) == "NOT_IN_ROOM"
    assert player_api.me()["room"] is None


def test_a_pause_does_not_count_and_a_new_scan_renews(clock, game, gm_api, player_api):
    room = make_room(game, entry=Room.Entry.CODE, code="OPEN42")
    ok(player_api.post("rooms/1/enter", code=room.code))
    ok(gm_api.post("game/pause"))
    clock.tick(hours=1)
    ok(gm_api.post("game/resume"))
    clock.tick(minutes=14)
    assert player_api.me()["room"]
    ok(player_api.post("rooms/1/enter", code=room.code))
    clock.tick(minutes=14)
    assert player_api.me()["room"]
    clock.tick(minutes=1)
    assert player_api.me()["room"] is None


def test_an_open_room_never_lapses(clock, game, player_api):
    make_collectible(game)
    ok(player_api.post("rooms/1/enter"))
    clock.tick(days=1)
    ok(take(player_api))


def test_the_fix_of_a_trade_is_the_players_position(clock, game, gm_api, player, player_api, inside):
    far, bread = north(2000), make_type(game, "Bread")
    trader = open_trader(gm_api, line(bread, 1), at=far)
    pay(player, 1)
    clock.shift(seconds=5)
    ok(trade(player_api, trader, buy={bread: 1}, at=far))
    assert player_api.me()["room"] is None
    ok(player_api.post("sos"))
    assert ok(gm_api.get("alerts"))["items"][0]["latitude"] == far.latitude
    positions.save_batch()
    assert Jump.objects.exists()
