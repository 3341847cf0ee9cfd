import pytest
from django.db import connection

from artifacts.actions import extraction
from tests.support.api import ok, refusal
from tests.support.clock import iso
from tests.support.factories import give, history, make_quest, north


@pytest.fixture
def artifact(clock, gm_api):
    return gm_api.spawn(respawnEnabled=True)


@pytest.fixture
def held(artifact, player_api):
    ok(player_api.start(artifact))
    return artifact


def test_a_pickup_without_respawn_is_final(clock, gm_api, player_api):
    artifact = gm_api.spawn()
    assert player_api.pick_up(artifact, clock)["slot"] == 1
    picked_up_at = clock.now
    clock.tick(days=30)
    shown = gm_api.reread(artifact)
    assert (shown["state"], shown["pickupCount"], shown["nextRespawnAt"]) == ("extracted", 1, None)
    assert shown["lastPickupAt"] == iso(picked_up_at)
    assert player_api.bag() == {1: "Moonlight"}
    assert refusal(player_api.start(artifact)) == "NOT_AVAILABLE"


def test_the_server_times_the_hold(clock, held, player_api):
    clock.shift(seconds=29.9)
    assert refusal(player_api.complete(held)) == "TOO_EARLY"
    clock.shift(seconds=0.1)
    assert ok(player_api.complete(held))["name"] == "Moonlight"


def test_starting_again_does_not_restart_the_hold(clock, held, player_api):
    clock.shift(seconds=20)
    assert ok(player_api.start(held))["secondsLeft"] == 10


def test_a_finish_needs_a_start(no_hold, artifact, player_api):
    assert refusal(player_api.complete(artifact)) == "NOT_AVAILABLE"


def test_the_first_to_start_holds_the_claim(clock, held, gm_api, rival_api):
    clock.shift(seconds=30)
    assert refusal(rival_api.start(held)) == "BEING_EXTRACTED"
    assert refusal(rival_api.complete(held)) == "BEING_EXTRACTED"
    ok(rival_api.cancel(held))
    assert gm_api.state(held) == "extracting"


def test_cancelling_frees_the_artifact_and_forfeits_the_hold(clock, held, player_api, rival_api):
    ok(player_api.cancel(held))
    ok(player_api.cancel(held))
    clock.shift(seconds=30)
    assert refusal(player_api.complete(held)) == "NOT_AVAILABLE"
    assert ok(rival_api.start(held))["secondsLeft"] == 30


def test_a_dead_phones_claim_lapses(clock, held, gm_api):
    clock.tick(seconds=59)
    assert gm_api.state(held) == "extracting"
    clock.tick(seconds=1)
    assert gm_api.reread(held) == held


def test_a_lapsed_claim_blocks_nobody_though_the_tick_is_late(clock, held, rival_api):
    clock.shift(seconds=60)
    assert ok(rival_api.start(held))["secondsLeft"] == 30


@pytest.mark.parametrize("passing", ["tick", "shift"])
@pytest.mark.parametrize(("late", "status"), [(31, 200), (300, 200), (301, 409)])
def test_a_delayed_finish_counts_for_5_minutes(clock, held, player_api, passing, late, status):
    getattr(clock, passing)(seconds=30 + late)
    assert player_api.complete(held).status_code == status
    assert len(player_api.bag()) == (status == 200)


def test_a_delayed_finish_loses_to_any_claim_since(clock, held, player_api, rival_api):
    clock.tick(seconds=61)
    ok(rival_api.start(held))
    assert refusal(player_api.complete(held)) == "BEING_EXTRACTED"
    ok(rival_api.cancel(held))
    assert refusal(player_api.complete(held)) == "NOT_AVAILABLE"


def test_the_winners_repeat_gets_the_same_answer_and_no_item(clock, artifact, gm_api, player_api, rival_api):
    answer = player_api.pick_up(artifact, clock)
    assert ok(player_api.complete(artifact)) == answer
    assert refusal(rival_api.complete(artifact)) == "NOT_AVAILABLE"
    clock.tick(minutes=30)
    assert ok(player_api.complete(artifact)) == answer
    assert player_api.bag() == {1: "Moonlight"}
    assert (gm_api.state(artifact), gm_api.reread(artifact)["pickupCount"]) == ("hidden", 1)


def test_an_old_marker_cannot_act_on_the_next_appearance(clock, artifact, gm_api, player_api):
    player_api.pick_up(artifact, clock)
    clock.shift(minutes=30)
    assert refusal(player_api.start(artifact)) == "NOT_AVAILABLE"
    ok(player_api.start(gm_api.reread(artifact)))
    ok(player_api.cancel(artifact))
    assert gm_api.state(artifact) == "extracting"


@pytest.mark.parametrize(
    ("meters", "accuracy", "code"),
    [
        (9.9, 0, None),
        (10.1, 0, "TOO_FAR"),
        (14.9, 5, None),
        (15.1, 5, "TOO_FAR"),
        (19.9, 50, None),
        (20.1, 50, "TOO_FAR"),
        (0, 50.1, "POOR_FIX"),
    ],
)
def test_reach_is_the_same_at_start_and_finish(no_hold, artifact, gm_api, player_api, meters, accuracy, code):
    started = player_api.start(artifact, north(meters), accuracy)
    ok(player_api.start(artifact))
    finished = player_api.complete(artifact, north(meters), accuracy)
    assert [None if one.status_code == 200 else refusal(one) for one in (started, finished)] == [code, code]
    assert gm_api.state(artifact) == ("hidden" if code else "respawning")


def test_a_full_bag_refuses_and_changes_nothing(game, artifact, gm_api, player, player_api):
    gm_api.configure(inventorySlots=1)
    give(player)
    before = history(game)
    assert refusal(player_api.start(artifact)) == "INVENTORY_FULL"
    assert gm_api.reread(artifact) == artifact
    assert history(game) == before


def test_a_bag_that_fills_during_the_hold_releases_the_claim(clock, held, gm_api, player, player_api):
    gm_api.configure(inventorySlots=1)
    give(player)
    clock.shift(seconds=30)
    assert refusal(player_api.complete(held)) == "INVENTORY_FULL"
    assert gm_api.reread(held) == held
    assert player_api.bag() == {1: "Bolt"}


def test_a_pickup_is_all_or_nothing(clock, game, held, gm_api, player_api, monkeypatch):
    ok(player_api.accept(make_quest(game)))
    clock.shift(seconds=30)
    before = gm_api.reread(held), player_api.me(), history(game)
    with monkeypatch.context() as patch:
        patch.setattr(extraction, "count_toward_quests", lambda *arguments: 1 / 0)
        assert player_api.complete(held).json()["error"]["code"] == "SERVER_ERROR"
    assert (gm_api.reread(held), player_api.me(), history(game)) == before
    assert ok(player_api.complete(held))["slot"] == 1


def test_a_deleted_players_claim_lapses(clock, held, gm_api, player):
    player.delete()
    clock.tick(seconds=60)
    assert gm_api.state(held) == "hidden"


def test_the_statements_of_a_pickup(clock, held, player_api):
    """As `benchmarks.pickups` counts them. Here a savepoint and its release stand in for its BEGIN."""
    clock.shift(seconds=30)
    statements = []
    with connection.execute_wrapper(lambda run, sql, *rest: statements.append(sql) or run(sql, *rest)):
        ok(player_api.complete(held))
    assert len(statements) - 1 == 22, statements
