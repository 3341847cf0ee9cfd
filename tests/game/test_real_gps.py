"""Stray, poor and cached fixes, from any client."""

from random import Random

import pytest

from tests.support.api import fix_at, invalid_fields, ok, refusal
from tests.support.factories import HERE, north
from tests.support.rooms import make_collectible, make_room, take
from world.models import Jump, LastPosition
from world.tracking import positions

pytestmark = pytest.mark.usefixtures("clock")
STRAYS = pytest.mark.parametrize("stray", [(north(60), 5), (north(60), 800), (north(5000), 800)])


@pytest.fixture
def room(game, player_api):
    make_room(game, entry="circle", radius_meters=20, **HERE._asdict()), make_collectible(game)
    ok(player_api.post("rooms/1/enter", **fix_at(HERE)))


@pytest.fixture
def held(gm_api, player_api, clock):
    """A hold with two seconds to go."""
    artifact = gm_api.spawn()
    clock.shift(seconds=ok(player_api.start(artifact))["secondsLeft"] - 2)
    return artifact


def on_console():
    positions.save_batch()
    return LastPosition.objects.get().latitude, Jump.objects.count()


@STRAYS
def test_one_stray_fix_does_not_end_a_hold(held, player_api, clock, stray):
    player_api.locate(HERE)
    clock.shift(seconds=2)
    ok(player_api.complete(held, *stray))


@pytest.mark.parametrize(("stray", "code"), [((north(60), 5), "TOO_FAR"), ((HERE, 800), "POOR_FIX")])
def test_two_that_agree_end_a_hold(held, player_api, clock, stray, code):
    for fix in ((HERE, 5), stray):
        player_api.locate(*fix)
        clock.shift(seconds=1)
    assert refusal(player_api.complete(held, *stray)) == code


def test_the_fix_of_the_start_is_no_evidence(gm_api, player_api):
    artifact = gm_api.spawn()
    gm_api.fast_forward(round(ok(player_api.start(artifact))["secondsLeft"]))
    assert refusal(player_api.complete(artifact, north(60))) == "TOO_FAR"


@STRAYS
def test_one_stray_fix_shows_nobody_out_and_tells_the_gm_nothing(room, player_api, clock, stray):
    clock.shift(seconds=1)
    assert player_api.locate(*stray)["room"]
    assert on_console() == (HERE.latitude, 0)
    assert player_api.locate(HERE)["room"]
    ok(take(player_api))


@pytest.mark.parametrize("in_another_process", [False, True])
def test_one_fix_outside_refuses_a_take_and_a_second_shows_out(room, player_api, clock, in_another_process):
    clock.shift(seconds=1)
    player_api.locate(north(60))
    if in_another_process:
        positions.forget([player_api.player.pk])
    assert refusal(take(player_api)) == "NOT_IN_ROOM"
    assert player_api.locate(north(61))["room"] is None


def test_standing_on_the_edge_does_not_flap(room, player_api, clock):
    rng = Random(1)
    for step in range(40):
        clock.shift(seconds=2)
        assert player_api.locate(north(34 if step % 5 == 0 else rng.uniform(11, 29)))["room"]


def test_in_practice_one_tap_is_believed(room, gm_api, player_api):
    gm_api.configure(practice=True)
    assert player_api.locate(north(5000))["room"] is None
    assert on_console() == (north(5000).latitude, 0)


def test_the_view_follows_one_usable_fix_but_not_one_unusable(gm_api, player_api):
    gm_api.spawn()
    assert player_api.locate(north(5000))["signal"] == 0
    assert player_api.locate(HERE)["signal"] == 3
    assert on_console() == (north(5000).latitude, 0)
    assert player_api.me()["signal"] == 3
    assert player_api.locate(north(900), 800)["signal"] == 3


def test_a_cached_fix_wins_nothing_and_is_no_jump(no_hold, gm_api, player_api):
    artifact, far = gm_api.spawn(), north(20_000)
    cached = {"markerId": artifact["markerId"], "fixAgeSeconds": 300, **fix_at(HERE)}
    player_api.locate(far)
    assert [ok(player_api.post("location", **cached))["signal"] for _ in range(2)] == [0, 0]
    assert refusal(player_api.post("artifacts/extract/start", **cached)) == "POOR_FIX"
    assert on_console() == (far.latitude, 0)
    ok(player_api.start(artifact))
    assert refusal(player_api.post("artifacts/extract/complete", **cached)) == "POOR_FIX"
    assert invalid_fields(player_api.post("location", **fix_at(HERE), fixAgeSeconds=-1)) == {"fixAgeSeconds"}


def test_a_lone_fix_after_a_silence_is_no_jump(player_api, clock):
    for place, wait in ((HERE, 90), (north(20_000), 1), (HERE, 1), (HERE, 1)):
        player_api.locate(place)
        clock.shift(seconds=wait)
    assert on_console() == (HERE.latitude, 0)


def test_a_lone_fix_that_wins_something_is_a_jump(gm_api, player_api, monkeypatch):
    heard = []
    monkeypatch.setattr(
        positions, "belief_listeners", [lambda game, player, seen: heard.append(seen.fix.place)]
    )
    player_api.locate(north(5000)), player_api.locate(north(900))
    ok(player_api.start(gm_api.spawn()))
    assert on_console() == (HERE.latitude, 1)
    assert heard == [north(5000), HERE]
