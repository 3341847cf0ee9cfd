import pytest

from tests.support.api import ok, refusal
from tests.support.clock import after, iso
from tests.support.factories import history


@pytest.fixture
def artifact(clock, gm_api):
    """Ends after an hour, and takes 30 minutes to respawn."""
    return gm_api.spawn(respawnEnabled=True, expiresAt=iso(after(hours=1)))


def test_it_expires_on_the_field(clock, artifact, gm_api, player_api):
    clock.tick(minutes=59, seconds=59)
    assert gm_api.state(artifact) == "hidden"
    clock.tick(seconds=1)
    assert gm_api.state(artifact) == "expired"
    assert player_api.me()["markers"] == []


def test_no_hold_starts_at_the_end_though_the_tick_is_late(clock, artifact, gm_api, player_api):
    clock.shift(hours=1)
    assert refusal(player_api.start(artifact)) == "NOT_AVAILABLE"
    assert gm_api.state(artifact) == "expired"


@pytest.mark.parametrize(
    ("second", "state"), [(1799, "respawning"), (1800, "extracted"), (2400, "extracted")]
)
def test_no_respawn_is_planned_at_or_after_the_end(
    no_hold, clock, artifact, gm_api, player_api, second, state
):
    clock.shift(seconds=second)
    player_api.pick_up(artifact)
    assert gm_api.state(artifact) == state


def test_it_expires_after_a_respawn(no_hold, clock, artifact, gm_api, player_api):
    player_api.pick_up(artifact)
    clock.tick(minutes=30)
    assert gm_api.state(artifact) == "hidden"
    clock.tick(minutes=30)
    assert gm_api.state(artifact) == "expired"


def test_a_respawn_found_due_after_the_end_never_shows(clock, game, artifact, gm_api, player_api):
    player_api.pick_up(artifact, clock)
    clock.tick(hours=2)
    assert gm_api.state(artifact) == "expired"
    assert history(game, "artifact.respawned") == []


def test_an_end_moved_into_the_wait_stops_the_respawn(clock, game, artifact, gm_api, player_api):
    player_api.pick_up(artifact, clock)
    gm_api.edit(artifact, expiresAt=iso(after(minutes=10)))
    clock.tick(minutes=10)
    assert gm_api.state(artifact) == "expired"
    clock.tick(hours=1)
    assert history(game, "artifact.respawned") == []


def test_one_whose_whole_time_passed_unswept_never_shows(clock, game, gm_api):
    artifact = gm_api.spawn(startsAt=iso(after(hours=1)), expiresAt=iso(after(hours=2)))
    clock.tick(hours=3)
    assert gm_api.state(artifact) == "expired"
    assert history(game, "artifact.appeared") == []


class TestAHoldAcrossTheEnd:
    @pytest.fixture(autouse=True)
    def _hold(self, clock, artifact, player_api):
        clock.shift(minutes=59, seconds=50)
        ok(player_api.start(artifact))

    @pytest.mark.parametrize("seconds", [30, 200])
    def test_may_finish(self, clock, artifact, gm_api, player_api, seconds):
        clock.tick(seconds=seconds)
        ok(player_api.complete(artifact))
        assert (gm_api.state(artifact), player_api.bag()) == ("extracted", {1: "Moonlight"})

    def test_expires_it_when_cancelled(self, clock, artifact, gm_api, player_api):
        clock.tick(seconds=20)
        assert gm_api.state(artifact) == "extracting"
        ok(player_api.cancel(artifact))
        assert gm_api.state(artifact) == "expired"

    def test_expires_it_when_it_lapses(self, clock, artifact, gm_api, rival_api):
        clock.tick(seconds=60)
        assert gm_api.state(artifact) == "expired"
        assert refusal(rival_api.start(artifact)) == "NOT_AVAILABLE"
