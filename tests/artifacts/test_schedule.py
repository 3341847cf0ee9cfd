from datetime import timedelta

import pytest

from tests.support.api import invalid_fields
from tests.support.clock import START, after, iso
from tests.support.factories import make_artifact

pytestmark = pytest.mark.usefixtures("clock")


def hour(number):
    return None if number is None else iso(after(hours=number))


def times(artifact):
    return artifact["state"], artifact["startsAt"], artifact["expiresAt"]


@pytest.mark.parametrize(
    ("event", "given", "state", "start", "end"),
    [
        ((None, None), {}, "hidden", 0, None),
        ((2, 9), {}, "scheduled", 2, 9),
        ((-2, 9), {}, "hidden", 0, 9),
        ((-9, -2), {}, "expired", 0, -2),
        ((2, 9), {"startsAt": hour(1)}, "scheduled", 1, 9),
        ((2, 9), {"expiresAt": hour(4)}, "scheduled", 2, 4),
    ],
)
def test_missing_times_come_from_the_event(gm_api, event, given, state, start, end):
    gm_api.configure(startsAt=hour(event[0]), endsAt=hour(event[1]))
    assert times(gm_api.spawn(**given)) == (state, hour(start), hour(end))


def test_a_scheduled_artifact_appears_at_its_start(clock, gm_api, player_api):
    artifact = gm_api.spawn(startsAt=hour(1))
    clock.tick(minutes=59)
    assert (artifact["markerId"], player_api.me()["markers"]) == (None, [])
    clock.tick(minutes=1)
    assert [marker["id"] for marker in player_api.me()["markers"]] == [gm_api.reread(artifact)["markerId"]]


@pytest.mark.parametrize(("event_start", "end"), [(None, 24), (-5, 24), (48, 72)])
def test_a_duration_counts_from_an_event_start_still_to_come(game, gm_api, event_start, end):
    gm_api.configure(startsAt=hour(event_start))
    assert make_artifact(game, duration=timedelta(hours=24)).expires_at == after(hours=end)


def test_moving_the_event_moves_all_but_exact_times(game, gm_api):
    gm_api.configure(startsAt=hour(2), endsAt=hour(9))
    following, exact = gm_api.spawn(), gm_api.spawn(startsAt=hour(3), expiresAt=hour(4))
    lasting = {"id": make_artifact(game, duration=timedelta(hours=1)).pk}
    gm_api.configure(startsAt=hour(26), endsAt=hour(33))
    assert times(gm_api.reread(following)) == ("scheduled", hour(26), hour(33))
    assert times(gm_api.reread(lasting)) == ("scheduled", hour(26), hour(27))
    assert gm_api.reread(exact) == exact


def test_an_event_start_set_later_takes_artifacts_off_the_field_until_cleared(gm_api):
    artifact = gm_api.spawn()
    gm_api.configure(startsAt=hour(2))
    assert gm_api.state(artifact) == "scheduled"
    gm_api.configure(startsAt=None)
    assert times(gm_api.reread(artifact)) == ("hidden", iso(START), None)


def test_extending_the_event_brings_back_what_ended_with_it(clock, gm_api, player_api):
    gm_api.configure(endsAt=hour(1), endAutomatically=False)
    lying, taken = gm_api.spawn(), gm_api.spawn()
    player_api.pick_up(taken, clock)
    clock.tick(hours=1)
    assert gm_api.state(lying) == "expired"
    gm_api.configure(endsAt=hour(3))
    assert (gm_api.state(lying), gm_api.state(taken)) == ("hidden", "extracted")


def test_changing_the_events_end_keeps_a_running_timer(no_hold, gm_api, player_api):
    artifact = gm_api.spawn(respawnEnabled=True)
    player_api.pick_up(artifact)
    gm_api.configure(endsAt=hour(3))
    assert gm_api.reread(artifact)["nextRespawnAt"] == hour(0.5)


@pytest.mark.parametrize("end", [1, 2])
def test_the_end_must_come_after_the_start(gm_api, end):
    assert invalid_fields(gm_api.try_spawn(startsAt=hour(2), expiresAt=hour(end))) == {"expiresAt"}
    assert invalid_fields(gm_api.patch("game", startsAt=hour(2), endsAt=hour(end))) == {"endsAt"}
