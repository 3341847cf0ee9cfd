from datetime import timedelta

import pytest

from game.push import notices
from tests.support.admin import Admin
from tests.support.api import PlayerApi, ok
from tests.support.areas import make_area
from tests.support.clock import iso
from tests.support.factories import HERE, make_player, north
from world.models import PlayerDetails


@pytest.fixture
def crowd(clock, game):
    return [PlayerApi(make_player(game, name)) for name in ("Anna", "Bob", "Cleo", "Dan")]


def roll(gm_api):
    return {line["name"]: line["state"] for line in ok(gm_api.get("roll-call"))["items"]}


def scan(gm_api, api, state):
    ok(gm_api.post(f"players/{api.player.pk}/presence", state=state))


def test_the_gate_the_self_test_and_playing_set_the_state(clock, game, gm_api, crowd):
    anna, bob, cleo, dan = crowd
    make_area(game, "boundary", -200, -200, 200, 200)
    gm_api.configure(startsAt=iso(clock.now + timedelta(hours=1)))
    for api in (anna, bob):
        ok(api.post("presence", state="ready"))
    anna.locate(HERE)
    assert roll(gm_api) == {"Anna": "ready", "Bob": "ready", "Cleo": "expected", "Dan": "expected"}
    clock.tick(hours=2)
    anna.locate(HERE)
    bob.locate(north(50_000))
    ok(cleo.post("life/die"))
    scan(gm_api, dan, "on-field")
    ok(dan.post("presence", state="ready"))
    assert roll(gm_api) == {"Anna": "on-field", "Bob": "ready", "Cleo": "on-field", "Dan": "on-field"}


def test_only_later_play_brings_back_someone_who_has_left(clock, gm_api, crowd):
    anna = crowd[0]
    clock.shift(minutes=10)
    anna.locate(HERE)
    assert roll(gm_api)["Anna"] == "on-field"
    ok(anna.post("presence", ageSeconds=60))
    clock.shift(seconds=5)
    anna.locate(HERE)
    ok(anna.post("life/die", ageSeconds=120))
    assert (roll(gm_api)["Anna"], anna.me()["player"]["signedOut"]) == ("left", True)
    ok(anna.post("life/die"))
    assert roll(gm_api)["Anna"] == "on-field"


def test_a_late_sign_out_counts_after_the_end_but_not_over_a_later_scan(clock, gm_api, crowd):
    anna, bob, *_others = crowd
    scan(gm_api, anna, "on-field")
    clock.shift(minutes=10)
    scan(gm_api, bob, "on-field")
    ok(gm_api.post("game/end"))
    clock.shift(days=1)
    for api in (anna, bob):
        ok(api.post("presence", ageSeconds=86_400 + 60))
    assert (roll(gm_api)["Anna"], roll(gm_api)["Bob"]) == ("left", "on-field")
    assert "1 player is still out" in Admin(gm_api.game).text("/admin/afterwards/")
    ok(gm_api.post("roll-call/all-left"))
    assert ok(gm_api.get("roll-call"))["onField"] == 0


def test_whoever_has_been_silent_longest_comes_first(clock, gm_api, crowd):
    anna, bob, cleo, _dan = crowd
    PlayerDetails.objects.create(player=cleo.player, values={"phone": "+49 170 1", "medical": "asthma"})
    for api in (cleo, anna):
        clock.shift(minutes=20)
        api.locate(HERE)
        ok(api.post("phone", batteryPercent=9))
    scan(gm_api, bob, "left")
    lines = ok(gm_api.get("roll-call"))["items"]
    assert [line["name"] for line in lines] == ["Cleo", "Anna", "Dan", "Bob"]
    first = lines[0]
    assert (first["phone"], first["batteryPercent"], first["position"]["latitude"]) == (
        "+49 170 1",
        9,
        HERE[0],
    )


def test_are_you_ok_asks_those_on_the_field_and_an_old_answer_does_not_count(clock, game, gm_api, crowd):
    anna, bob, cleo, _dan = crowd
    for api, state in ((anna, "on-field"), (bob, "on-field"), (cleo, "left")):
        scan(gm_api, api, state)
    ok(gm_api.post("game/pause"))
    assert ok(gm_api.post("roll-call/ask")) == {"asked": 2}
    everyone = {api.player.pk for api in crowd}
    pushed = notices.notices(game, list(game.events.filter(kind="roll_call.asked")), everyone, clock.now)
    assert {one.player_id for one in pushed} == {anna.player.pk, bob.player.pk}
    assert ["askedAt" in api.me()["player"] for api in crowd] == [True, True, False, False]
    clock.shift(minutes=30)
    ok(gm_api.post("roll-call/ask"))
    ok(anna.post("roll-call/answer"))
    ok(bob.post("roll-call/answer", ageSeconds=1200))
    assert ["askedAt" in api.me()["player"] for api in (anna, bob)] == [False, True]
    assert ok(gm_api.get("roll-call"))["unanswered"] == 1


def test_counts_leave_out_who_never_came_or_has_left(gm_api, crowd):
    anna, bob, cleo, _dan = crowd
    message = ok(gm_api.post("messages", text="Lunch"))["id"]

    def unread():
        return [one["name"] for one in ok(gm_api.get(f"messages/{message}"))["unread"]]

    assert len(unread()) == 4
    scan(gm_api, anna, "on-field")
    scan(gm_api, bob, "left")
    assert unread() == ["Anna"]
    ok(cleo.post("phone"))
    assert unread() == ["Anna", "Cleo"]
