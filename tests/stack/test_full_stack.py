"""One `serve` command on PostgreSQL and Redis, where only beat and the worker run the timers."""

import os
import signal

import pytest

from tests.support.migrated import migrated_database
from tests.support.server import SPOT, Server
from tests.support.services import wait_until
from world.geo.geometry import Place, distance


@pytest.fixture(scope="module")
def stack(tmp_path_factory, postgres, redis):
    env = {"DATABASE_URL": migrated_database(postgres), "REDIS_URL": redis.url}
    with Server(tmp_path_factory.mktemp("stack"), env) as server:
        yield server.start()


@pytest.fixture
def gm(stack):
    return stack.new_game(holdSeconds=0)


def take_and_await_return(gm, player, pda, artifact):
    player.pick_up(artifact)
    pda.wait_for("marker.disappear", id=artifact["markerId"])
    gm.let_time_pass(30 * 60)
    marker = pda.wait_for("marker.appear")["marker"]
    returned = gm.artifact(artifact)
    assert (returned["state"], returned["markerId"]) == ("hidden", marker["id"])
    return returned


def test_beat_brings_an_artifact_back_until_the_quest_is_done(stack, gm):
    assert "on PostgreSQL, with Redis" in stack.output
    artifact = gm.spawn(respawnEnabled=True)
    objective = {"kind": "collect", "targetId": artifact["typeId"], "count": 2}
    quest = gm.post("quests", {"title": "Collect 2 Moonlight", "objectives": [objective]})
    player, watcher = gm.new_player("Strelok"), gm.new_player("Ghost")
    player.post(f"quests/{quest['id']}/accept")

    with watcher.connect() as pda:
        watcher.post("location", {**SPOT, "accuracy": 5})
        assert player.extract("start", artifact).is_success
        pda.wait_for("marker.update", lambda message: message["marker"]["color"] == "yellow")
        returned = take_and_await_return(gm, player, pda, artifact)
        pda.wait_for("notice", text="New artifact detected!")

    assert returned["markerId"] != artifact["markerId"]
    assert 0 < distance(Place(**SPOT), Place(returned["latitude"], returned["longitude"])) <= 50
    player.pick_up(returned)
    assert player.bag() == ["Moonlight", "Moonlight"]
    assert [quest["status"] for quest in player.get("me")["quests"]] == ["completed"]


@pytest.mark.parametrize("service", ["redis", "postgres"])
def test_changes_arrive_and_timers_fire_after_a_crash_of(service, request, gm):
    artifact, player = gm.spawn(respawnEnabled=True), gm.new_player()
    with player.connect() as pda:
        request.getfixturevalue(service).kill()
        request.getfixturevalue(service).start()
        wait_until(lambda: player.request("GET", "me").is_success, "the server to reconnect")
        take_and_await_return(gm, player, pda, artifact)
    assert player.bag() == ["Moonlight"]


def test_a_killed_worker_and_beat_are_started_again(stack, gm):
    artifact, player = gm.spawn(respawnEnabled=True), gm.new_player()
    killed = stack.process.children()
    assert len(killed) == 2
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    with player.connect() as pda:
        take_and_await_return(gm, player, pda, artifact)
    assert len(stack.process.children().keys() - killed) == 2
