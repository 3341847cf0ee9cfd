from datetime import timedelta

import pytest

from tests.support.api import ok, refusal
from tests.support.clock import after, iso
from tests.support.factories import history, make_artifact
from world.games.actions.games import reopen_game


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


@pytest.mark.usefixtures("no_hold", "clock")
class TestExtendingTheEvent:
    END, LATER = iso(after(hours=1)), iso(after(hours=5))

    @pytest.mark.parametrize("automatic", [False, True])
    @pytest.mark.parametrize("times", [{}, {"startsAt": iso(after(minutes=1))}, {"expiresAt": END}])
    def test_those_that_ended_with_it_return(self, clock, game, gm_api, player_api, times, automatic):
        gm_api.configure(endsAt=self.END, endAutomatically=automatic)
        lying, once, taken = (gm_api.spawn(respawnEnabled=again, **times) for again in (False, False, True))
        spent = gm_api.spawn(respawnEnabled=True, maxRespawns=0, **times)
        brief = gm_api.spawn(expiresAt=iso(after(minutes=55)))
        clock.tick(minutes=50)
        for one in (once, taken, spent):
            player_api.pick_up(gm_api.reread(one))
        assert gm_api.state(taken) == "extracted"
        clock.tick(minutes=15)

        gm_api.configure(endsAt=self.LATER)
        if automatic:
            reopen_game(game=game)
        states = [gm_api.state(one) for one in (lying, once, taken, spent, brief)]
        assert states == ["hidden", "extracted", "respawning", "extracted", "expired"]
        # Its 30 minutes stood still while the game was over.
        clock.tick(minutes=19 if automatic else 14)
        assert gm_api.state(taken) == "respawning"
        clock.tick(minutes=1)
        assert gm_api.state(taken) == "hidden"

    def test_so_does_a_duration_that_ran_out_with_it(self, clock, game, gm_api):
        gm_api.configure(endsAt=self.END, endAutomatically=True)
        artifact = make_artifact(game, duration=timedelta(hours=1))
        clock.tick(hours=2)
        gm_api.configure(endsAt=self.LATER)
        reopen_game(game=game)
        assert gm_api.state({"id": artifact.pk}) == "hidden"

    def test_one_whose_respawn_was_switched_off_stays_away(self, gm_api, player_api):
        gm_api.configure(endsAt=self.END)
        artifact = gm_api.spawn()
        player_api.pick_up(artifact)
        gm_api.edit(artifact, respawnEnabled=True)
        gm_api.configure(endsAt=self.LATER)
        assert gm_api.state(artifact) == "extracted"
