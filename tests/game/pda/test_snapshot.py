import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.api import fix_at, ok, place_of, refusal
from tests.support.artifact_states import STATES, artifact_in
from tests.support.factories import HERE, give, make_quest, make_type, north
from world.geo.geometry import Place, distance

pytestmark = pytest.mark.usefixtures("clock")

LOOKS = {"hidden": ("green", "Artifact nearby (50m)"), "extracting": ("yellow", "Someone extracting...")}


def gives_away(response, place):
    numbers = [float(text) for text in re.findall(r"\d+\.\d+", response.content.decode())]
    return any(abs(number - axis) < 1e-6 for number in numbers for axis in place)


@pytest.mark.parametrize("state", STATES)
def test_the_marker_of_each_state(state, clock, gm_api, player_api, rival_api):
    artifact_in(state, gm_api, player_api, clock)
    seen = [(one["color"], one["tooltip"], one["radiusMeters"]) for one in rival_api.me()["markers"]]
    assert seen == ([(*LOOKS[state], 50)] if state in LOOKS else [])


def test_all_see_one_off_centre_circle_per_appearance(clock, gm_api, player_api, rival_api):
    artifact = gm_api.spawn(respawnEnabled=True, respawnRadiusMeters=0)
    (circle,) = rival_api.me()["markers"]
    assert player_api.locate(north(60))["markers"] == [circle]
    assert 1 < distance(place_of(circle), HERE) < 50
    ok(player_api.start(artifact))
    assert place_of(rival_api.me()["markers"][0]) == place_of(circle)
    player_api.pick_up(artifact, clock)
    clock.tick(minutes=30)
    assert place_of(rival_api.me()["markers"][0]) != place_of(circle)


@pytest.mark.parametrize(
    ("meters", "accuracy", "signal"),
    [
        (19.9, 0, 3),
        (20.1, 0, 2),
        (24.9, 5, 3),
        (25.1, 5, 2),
        (34.9, 40, 3),
        (35.1, 9999, 2),
        (49.9, 5, 2),
        (50.1, 5, 1),
        (99.9, 5, 1),
        (100.1, 5, 0),
    ],
)
def test_the_true_position_is_told_only_within_detection_range(gm_api, player_api, meters, accuracy, signal):
    gm_api.spawn()
    response = player_api.post("location", **fix_at(north(meters), accuracy))
    assert ok(response)["signal"] == signal
    assert ok(response)["markers"][0]["radiusMeters"] == (0 if signal == 3 else 50)
    assert gives_away(response, HERE) == gives_away(player_api.get("me"), HERE) == (signal == 3)


def test_detection_works_across_the_date_line(gm_api, player_api):
    gm_api.spawn(Place(0, 179.99995))
    assert player_api.locate(Place(0, -179.99995))["signal"] == 3


@pytest.mark.parametrize("step", ["start", "complete"])
def test_a_refusal_tells_the_distance_only_within_detection_range(no_hold, gm_api, player_api, step):
    artifact = gm_api.spawn()

    def told_at(meters):
        ok(player_api.start(artifact))
        response = getattr(player_api, step)(artifact, north(meters))
        assert refusal(response) == "TOO_FAR"
        return response.content.decode()

    assert "22 m" in told_at(21.5)
    assert told_at(26) == told_at(5000)
    assert not re.search(r"\d", told_at(26))


def test_a_future_position_never_reaches_a_player(no_hold, gm_api, player_api):
    artifact = gm_api.spawn(respawnEnabled=True)
    ok(player_api.start(artifact))
    answer = player_api.complete(artifact)
    future = place_of(gm_api.reread(artifact))
    snapshot = player_api.post("location", **fix_at(future))
    assert (ok(snapshot)["markers"], ok(snapshot)["signal"]) == ([], 0)
    assert not gives_away(answer, future)
    assert not gives_away(snapshot, future)


def test_an_old_fix_detects_nothing(clock, gm_api, player_api):
    gm_api.spawn()
    assert player_api.locate(HERE)["signal"] == 3
    clock.shift(minutes=6)
    assert player_api.me()["signal"] == 0
    assert not gives_away(player_api.get("me"), HERE)


def test_quest_markers_show_only_what_an_active_quest_needs(no_hold, game, gm_api, player_api):
    gm_api.configure(markers="quest")
    first, _second, _unneeded = (gm_api.spawn(type_name=name) for name in ("Moonlight", "Moonlight", "Flash"))
    quest = make_quest(game, {"Moonlight": 1})
    before = player_api.locate(HERE)
    assert (before["markers"], before["signal"]) == ([], 0)
    ok(player_api.accept(quest))
    assert [marker["name"] for marker in player_api.me()["markers"]] == ["Moonlight"] * 2
    player_api.pick_up(first)
    assert player_api.me()["markers"] == []


def test_the_number_of_queries_does_not_grow_with_the_game(game, gm_api, player, player_api):
    def queries_after_adding(names):
        for name in names:
            gm_api.spawn(type_name=name)
            give(player, name)
            ok(player_api.accept(make_quest(game, {name: 2}, reward_item=make_type(game, name))))
        with CaptureQueriesContext(connection) as queries:
            player_api.me()
        return len(queries)

    # The first visit is written down.
    player_api.me()
    assert 0 < queries_after_adding("A") == queries_after_adding("BCDEFGHIJK")


def test_a_poll_reads_the_field_only_where_it_has_changed(no_hold, gm_api, player_api, rival_api):
    taken, _stays = gm_api.spawn(), gm_api.spawn()
    player_api.locate(HERE)
    with CaptureQueriesContext(connection) as queries:
        assert len(rival_api.locate(HERE)["markers"]) == 2
    assert not [query for query in queries if '"circle_latitude"' in query["sql"]]
    player_api.pick_up(taken)
    assert rival_api.locate(HERE) == rival_api.me()
