from datetime import UTC, datetime

import pytest

from artifacts.tasks import respawn_artifacts
from tests.support.api import ok, place_of
from tests.support.clock import after, iso
from tests.support.factories import HERE, history, north
from world.geo.geometry import distance

pytestmark = pytest.mark.usefixtures("clock", "no_hold")


def test_it_returns_when_the_delay_from_the_pickup_is_over(clock, gm_api, player_api):
    artifact = gm_api.spawn(respawnEnabled=True)
    clock.shift(minutes=7)
    player_api.pick_up(artifact)
    waiting = gm_api.reread(artifact)
    assert (waiting["state"], waiting["markerId"]) == ("respawning", None)
    assert waiting["nextRespawnAt"] == waiting["spawnedAt"] == iso(after(minutes=37))
    clock.tick(minutes=29, seconds=59)
    assert gm_api.reread(artifact) == waiting
    clock.tick(seconds=1)
    back = gm_api.reread(artifact)
    assert (back["state"], back["nextRespawnAt"], place_of(back)) == ("hidden", None, place_of(waiting))
    assert back["markerId"] not in (None, artifact["markerId"])


def test_after_any_downtime_it_returns_once_at_the_first_tick(clock, game, gm_api, player_api):
    artifact = gm_api.spawn(respawnEnabled=True, respawnDelayMinutes=10)
    player_api.pick_up(artifact)
    clock.shift(minutes=45)
    for _tick in range(3):
        respawn_artifacts()
        assert history(game, "artifact.respawned") == ["artifact.respawned"]
    assert len(player_api.me()["markers"]) == 1


@pytest.mark.parametrize(("radius", "cycles", "distinct"), [(0, 5, 1), (50, 100, 100)])
@pytest.mark.slow
def test_every_cycle_is_drawn_around_the_original(clock, gm_api, player_api, radius, cycles, distinct):
    gm_api.configure(inventorySlots=100)
    artifact = gm_api.spawn(respawnEnabled=True, respawnRadiusMeters=radius)
    places = set()
    for _cycle in range(cycles):
        player_api.pick_up(artifact)
        clock.tick(minutes=30)
        artifact = gm_api.reread(artifact)
        places.add(place_of(artifact))
    assert len(places) == distinct
    assert max(distance(HERE, place) for place in places) <= radius
    assert (artifact["originalLatitude"], artifact["originalLongitude"]) == HERE
    assert artifact["pickupCount"] == cycles


def test_a_timer_runs_in_real_minutes_across_the_autumn_clock_change(clock, gm_api, player_api):
    gm_api.configure(timeZone="Europe/Berlin")
    clock.move_to(datetime(2025, 10, 26, 0, 45, tzinfo=UTC))
    artifact = gm_api.spawn(respawnEnabled=True)
    player_api.pick_up(artifact)
    clock.tick(minutes=29)
    assert gm_api.state(artifact) == "respawning"
    clock.tick(minutes=1)
    assert gm_api.state(artifact) == "hidden"


def test_a_location_update_brings_it_back_without_a_sweep(clock, gm_api, player_api):
    player_api.pick_up(gm_api.spawn(respawnEnabled=True))
    clock.shift(minutes=30)
    assert len(player_api.locate(north(900))["markers"]) == 1


def test_leaving_and_coming_back_duplicates_nothing(clock, gm_api, player_api, rival_api):
    player_api.pick_up(gm_api.spawn(respawnEnabled=True))
    assert [api.locate(north(9000))["markers"] for api in (player_api, rival_api)] == [[], []]
    clock.shift(hours=3)
    first, second = (api.locate(north(150))["markers"] for api in (player_api, rival_api))
    assert len(first) == 1
    assert first == second


def test_the_stats_cover_artifacts_with_respawn_on(gm_api, player_api):
    taken, lying = gm_api.spawn(respawnEnabled=True), gm_api.spawn(type_name="Flash", respawnEnabled=True)
    player_api.pick_up(taken)
    player_api.pick_up(gm_api.spawn())
    stats = ok(gm_api.get("artifacts/respawn-stats"))
    assert sorted(stats.pop("artifacts"), key=lambda row: row["type"]) == [
        {"id": lying["id"], "type": "Flash", "pickupCount": 0, "nextRespawnAt": None},
        {"id": taken["id"], "type": "Moonlight", "pickupCount": 1, "nextRespawnAt": iso(after(minutes=30))},
    ]
    assert stats == {"totalRespawnEnabled": 2, "totalPickups": 1, "currentlyRespawning": 1}
