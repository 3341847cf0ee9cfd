"""What a phone is given beforehand, for when it has no signal."""

from datetime import datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.api import GmApi, ok
from tests.support.clock import START, after, iso
from tests.support.feed_rig import FeedRig
from tests.world.test_phases import at, cloned, imported

pytestmark = pytest.mark.usefixtures("clock")


def emissions(player_api):
    planned = player_api.me()["game"]["plannedEmissions"]
    return [(datetime.fromisoformat(one["at"]), one["warningSeconds"], one["deadly"]) for one in planned]


def stored(player_api):
    return ok(player_api.get("planned-messages"))["items"]


def version(player_api):
    return player_api.me()["game"].get("plannedMessagesVersion")


def plan_message(gm_api, text, minutes=5, **fields):
    return ok(gm_api.post("timed-messages", text=text, at=at(minutes), offline=True, **fields))["id"]


def test_emissions_are_listed_soonest_first_until_they_are_over(clock, gm_api, player_api):
    ok(gm_api.post("emissions", at=at(30), warningSeconds=120, deadly=True))
    ok(gm_api.post("emissions", at=at(10)))
    late = (after(minutes=30), 120, True)
    assert emissions(player_api) == [(after(minutes=10), 60, False), late]
    for minutes in (9, 1):
        clock.tick(minutes=minutes)
    assert emissions(player_api) == [late]


def test_an_emission_that_a_pause_has_moved_is_listed_at_its_new_time(clock, gm_api, player_api):
    ok(gm_api.post("emissions", warningSeconds=60))
    ok(gm_api.post("game/pause"))
    clock.tick(minutes=5)
    ok(gm_api.post("game/resume"))
    assert emissions(player_api) == [(after(minutes=6), 60, False)]


def test_nothing_is_planned_past_an_automatic_end(gm_api, player_api):
    ok(gm_api.post("emissions", at=at(30)))
    plan_message(gm_api, "Too late", 30)
    gm_api.configure(endsAt=at(20), endAutomatically=True)
    assert (emissions(player_api), stored(player_api), version(player_api)) == ([], [], None)


def test_a_phone_gets_only_the_marked_messages_of_its_own_team(gm_api, player, player_api, rival_api):
    team = ok(gm_api.post("teams", name="Duty"))["id"]
    ok(gm_api.patch(f"players/{player.pk}", teamId=team))
    assert ok(gm_api.post("timed-messages", text="Secret", at=at(1)))["offline"] is False
    assert version(player_api) is None
    plan_message(gm_api, "Duty, go", 9, teamIds=[team])
    plan_message(gm_api, "Lunch")
    assert [one["text"] for one in stored(player_api)] == ["Lunch", "Duty, go"]
    assert [one["text"] for one in stored(rival_api)] == ["Lunch"]
    assert "Duty, go" not in str(rival_api.me())


def test_the_real_message_names_the_stored_one(clock, gm_api, player_api):
    plan_message(gm_api, "Lunch")
    (planned,), before = stored(player_api), version(player_api)
    clock.tick(minutes=5)
    assert [one["plannedId"] for one in player_api.me()["messages"]] == [planned["id"]]
    assert (stored(player_api), version(player_api)) == ([], before)


@pytest.mark.parametrize("change", [{"text": "Tea"}, {"at": at(6)}, {"urgent": True}, {"offline": False}])
def test_a_connected_phone_hears_that_the_plan_has_changed(game, gm_api, player, player_api, change):
    route = f"timed-messages/{plan_message(gm_api, 'Lunch')}"
    before, rig = version(player_api), FeedRig(game)
    pda = rig.join(player)
    ok(gm_api.patch(route, **change))
    rig.catch_up()
    assert pda.state["game"].get("plannedMessagesVersion") == version(player_api) != before


def test_a_skipped_message_leaves_the_plan(clock, gm_api, player_api):
    lunch = plan_message(gm_api, "Lunch")
    ok(gm_api.post("game/pause"))
    clock.tick(minutes=6)
    assert len(stored(player_api)) == 1
    ok(gm_api.post("game/resume", skip=[lunch]))
    assert (stored(player_api), version(player_api)) == ([], None)


def test_a_pickup_reads_no_plan(clock, game, gm_api, player, player_api):
    plan_message(gm_api, "Lunch")
    artifact, rig = gm_api.spawn(), FeedRig(game)
    pda = rig.join(player)
    player_api.pick_up(artifact, clock)
    with CaptureQueriesContext(connection) as queries:
        rig.catch_up()
    assert pda.state["inventory"]
    assert not [one for one in queries if "timedmessage" in one["sql"]]


@pytest.mark.parametrize("copy_of", [cloned, imported])
def test_a_copy_keeps_the_mark(game, gm_api, copy_of):
    gm_api.configure(startsAt=iso(START))
    plan_message(gm_api, "Lunch")
    game.refresh_from_db()
    copy = copy_of(game, START + timedelta(days=1))
    assert [one["offline"] for one in ok(GmApi(copy).get("timed-messages"))["items"]] == [True]
