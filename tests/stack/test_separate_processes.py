"""Daphne, the worker and beat, each started by itself."""

import pytest

from tests.support.migrated import migrated_database
from tests.support.server import SPOT, Server, fix_at
from tests.support.services import wait_until


@pytest.fixture(scope="module")
def gm(tmp_path_factory, postgres, redis):
    env = {"DATABASE_URL": migrated_database(postgres), "REDIS_URL": redis.url}
    with Server(tmp_path_factory.mktemp("separate"), env) as server:
        server.command("creategame", "raid")
        server.start_worker()
        gm = server.start_daphne().game_master("raid")
        gm.call("PATCH", "game", {"holdSeconds": 0})
        yield gm


@pytest.fixture
def player(gm, request):
    return gm.new_player(request.node.name[-30:])


@pytest.fixture
def overdue(gm, player):
    artifact = gm.spawn(respawnEnabled=True)
    player.pick_up(artifact)
    gm.let_time_pass(30 * 60)
    assert gm.artifact(artifact)["state"] == "respawning"
    return artifact


def test_without_beat_a_location_on_the_socket_brings_it_back(gm, player, overdue):
    with player.connect() as pda:
        assert gm.artifact(overdue)["state"] == "respawning"

        def report_and_look():
            # Again and again, as a phone does: the sweep is throttled.
            pda.report(SPOT)
            return gm.artifact(overdue)["markerId"]

        marker_id = wait_until(report_and_look, "the respawn")
        pda.wait_for("marker.appear", lambda message: message["marker"]["id"] == marker_id)


def test_without_beat_a_location_by_http_brings_it_back(gm, player, overdue):
    def report_and_look():
        markers = player.post("location", fix_at(SPOT))["markers"]
        return gm.artifact(overdue)["markerId"] in [marker["id"] for marker in markers]

    assert wait_until(report_and_look, "the respawn")


def test_starting_beat_brings_it_back(gm, player, overdue):
    with player.connect() as pda:
        beat = gm.server.start_beat()
        try:
            assert pda.wait_for("marker.appear")["marker"]["id"] == gm.artifact(overdue)["markerId"]
        finally:
            beat.kill()
