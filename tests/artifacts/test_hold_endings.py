"""*Recent attempts* says what became of each hold."""

import re

import pytest

from artifacts.actions.gm_overrides import release_claim
from artifacts.models import Artifact
from tests.support.admin import Admin, page_of
from tests.support.api import ok
from tests.support.factories import north
from world.players import actions as players

pytestmark = pytest.mark.usefixtures("clock")
LAPSED = "Lapsed: the phone never finished it"


@pytest.fixture
def results(game, player):
    admin = Admin(game)
    return lambda: re.findall(r'"result"><span class="badge.*?>(.*?)<', admin.text(page_of(player)))[::-1]


@pytest.fixture
def held(gm_api, player_api):
    artifact = gm_api.spawn()
    ok(player_api.start(artifact))
    return artifact


def test_a_hold_that_is_broken_off_and_one_that_wins(held, player_api, clock, results):
    assert results() == ["Holding now"]
    ok(player_api.cancel(held))
    player_api.pick_up(held, clock)
    assert results() == ["Broken off", "Held to the end", "Won"]


def test_a_lapsed_hold_stays_lapsed(held, player_api, clock, results):
    clock.tick(minutes=2)
    assert results() == [LAPSED]
    player_api.pick_up(held, clock)
    assert results() == [LAPSED, "Held to the end", "Won"]


def test_a_release_is_not_blamed_on_the_player(held, gm_api, player_api, results):
    release_claim(artifact=Artifact.objects.get())
    ok(player_api.cancel(held)), ok(player_api.start(held))
    ok(gm_api.post("game/pause")), ok(player_api.cancel(held)), ok(gm_api.post("game/resume"))
    ok(player_api.start(held)), ok(gm_api.delete(f"artifacts/{held['id']}")), ok(player_api.cancel(held))
    assert results() == [
        "Released by a game master",
        "Released by a pause",
        "Moved or removed during the hold",
    ]


def test_a_refused_finish(held, game, player_api, clock, results):
    clock.shift(seconds=game.hold_seconds)
    player_api.complete(held, north(400))
    assert results() == ["Held, but the finish was refused", "Too far away"]


def test_a_hold_recorded_without_its_end_is_not_called_done(player, clock, results):
    player.attempts.create(at=clock.now, action="start")
    assert results() == ["Hold started"]


@pytest.mark.parametrize("end", [players.revoke_access, players.reissue_access, players.delete_player])
def test_a_player_who_loses_access_frees_the_artifact_at_once(held, end, player, gm_api, rival_api, results):
    end(player=player)
    assert gm_api.state(held) == "hidden"
    ok(rival_api.start(held))
    if end is not players.delete_player:
        assert results() == ["Released: the player&#x27;s link ended"]
