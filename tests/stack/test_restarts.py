"""The one-process server is killed, or has company."""

import pytest

from tests.support.services import wait_until


@pytest.fixture
def gm(server):
    gm = server.start().game_master("first")
    gm.call("PATCH", "game", {"holdSeconds": 0})
    return gm


def test_a_kill_keeps_the_pickup_and_its_deadline(server, gm):
    artifact, player = gm.spawn(respawnEnabled=True, respawnDelayMinutes=30), gm.new_player()
    player.pick_up(artifact)
    gm.fast_forward(60)
    before = gm.artifact(artifact)

    server.kill()
    server.start()

    gm.fast_forward(0)
    assert gm.artifact(artifact) == before
    assert player.bag() == ["Moonlight"]
    with player.connect() as pda:
        gm.fast_forward(24 * 60)
        assert gm.artifact(artifact)["state"] == "respawning"
        gm.let_time_pass(5 * 60)
        assert pda.snapshot["markers"] == []
        assert pda.wait_for("marker.appear")["marker"]["id"] == gm.artifact(artifact)["markerId"]
    assert gm.count_events("artifact.respawned") == 1


def test_down_past_the_deadline_gives_exactly_one(server, gm):
    artifact, player = gm.spawn(respawnEnabled=True, respawnDelayMinutes=10), gm.new_player()
    player.pick_up(artifact)
    gm.fast_forward(5 * 60)

    server.kill()
    gm.let_time_pass(40 * 60)
    server.start()

    marker_id = server.process.wait_for(lambda: gm.artifact(artifact)["markerId"], "the respawn")
    gm.fast_forward(60 * 60)
    assert [marker["id"] for marker in player.get("me")["markers"]] == [marker_id]
    assert gm.count_events("artifact.respawned") == 1


def test_what_a_command_changes_beside_the_server_reaches_the_pda(server, gm):
    artifact = gm.spawn()
    with gm.new_player().connect() as pda:
        server.python(
            "from artifacts.actions.placing import delete_artifact\n"
            "delete_artifact(artifact=Artifact.objects.get(), by='command line')"
        )
        assert pda.wait_for("marker.disappear")["id"] == artifact["markerId"]


def test_a_pause_outlasts_a_crash(server):
    gm = server.start().game_master("first")
    gm.call("PATCH", "game", {"holdSeconds": 0})
    artifact, player = gm.spawn(respawnEnabled=True), gm.new_player()
    player.pick_up(artifact)
    gm.post("game/pause")
    deadline = gm.artifact(artifact)["nextRespawnAt"]
    server.kill()
    server.start()
    assert (player.get("me")["game"]["paused"], gm.artifact(artifact)["nextRespawnAt"]) == (True, deadline)
    gm.post("game/resume")
    assert gm.artifact(artifact)["nextRespawnAt"] > deadline


def test_a_pools_cap_holds_across_a_crash(server):
    gm = server.start().game_master("first")
    gm.call("PATCH", "game", {"holdSeconds": 0})
    pool, player = gm.post("pools", {"name": "Woods", "maxLive": 2})["id"], gm.new_player()
    for artifact in [gm.spawn(respawnEnabled=True, poolId=pool) for _ in range(5)][:2]:
        player.pick_up(artifact)
    server.kill()
    gm.let_time_pass(3600)
    server.start()
    wait_until(lambda: gm.get("artifacts/respawn-stats")["currentlyRespawning"] == 0)
    assert len(player.get("me")["markers"]) == 2
