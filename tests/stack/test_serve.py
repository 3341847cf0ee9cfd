"""How `serve` starts and stops."""

import os
import re
import signal
import stat

import pytest

from tests.support.server import Server
from tests.support.services import is_alive, wait_until


@pytest.fixture(autouse=True)
def _whole_processes(monkeypatch):
    monkeypatch.setattr(Server, "may_fork", False)


@pytest.fixture
def with_redis(server, redis):
    """Started from outside the checkout, with a relative data folder."""
    env = {"REDIS_URL": redis.url, "ZONEKEEPER_DATA_DIR": server.data_dir.name}
    with Server(server.data_dir, env, cwd=server.data_dir.parent) as other:
        yield other.start()


def assert_stops_cleanly(server, number=signal.SIGINT):
    children = server.process.children()
    assert server.process.stop(number) == 0
    assert "Traceback" not in server.output
    assert server.output.endswith("Zonekeeper has stopped. Everything is saved.\n")
    assert not any(map(is_alive, children))


def join_links(server):
    return re.findall(rf"{server.url}/join/\S+", server.output)


def test_the_first_start_shows_the_password_once_and_every_start_the_join_links(tmp_path):
    with Server(tmp_path / "new" / "folder") as server:
        server.start("--demo")
        password, links = re.search(r"Password: (\S+)", server.output)[1], join_links(server)
        assert len(set(links)) == 2
        assert_stops_cleanly(server)
        first, second = server.output.split("\n\n")[:2]
        assert re.fullmatch(r"\nZonekeeper is running .*", first)
        assert second.startswith("  Admin: ")
        assert server.output.index("[SPAWN]") > server.output.index(links[-1])

        server.start("--demo")
        assert "Password" not in server.output
        assert join_links(server) == links
        assert server.http.get(links[0]).headers["Location"].startswith("/pda/")
        assert server.http.get("/api/me").json()["markers"]
        server.http.get("/admin/login/")
        form = {"username": "gm", "password": password}
        form["csrfmiddlewaretoken"] = server.http.cookies["csrftoken"]
        assert server.http.post("/admin/login/", data=form).headers["Location"] == "/admin/"
        assert stat.S_IMODE((server.data_dir / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "terminate"])
def test_one_process_stops_cleanly_with_a_socket_open(server, number):
    with server.start().game_master("first").new_player().connect():
        assert server.process.children() == {}
        assert_stops_cleanly(server, number)


def test_ctrl_c_stops_a_busy_worker_and_beat(with_redis):
    gm = with_redis.game_master("first")
    gm.call("PATCH", "game", {"holdSeconds": 0})
    player = gm.new_player()
    player.pick_up(gm.spawn(respawnEnabled=True))
    with player.connect() as pda:
        gm.let_time_pass(30 * 60)
        pda.wait_for("marker.appear")
        assert_stops_cleanly(with_redis)


def test_ctrl_c_stops_a_worker_and_beat_that_are_still_starting(with_redis):
    wait_until(lambda: len(with_redis.process.children()) == 2, "the worker and beat")
    assert_stops_cleanly(with_redis)


def test_worker_and_beat_do_not_outlive_a_killed_server(with_redis):
    wait_until(lambda: len(with_redis.process.children()) == 2, "the worker and beat")
    children = with_redis.process.children()
    with_redis.process.stop(signal.SIGKILL, group=False)
    try:
        assert wait_until(lambda: not any(map(is_alive, children)), "the worker and beat to end")
    finally:
        for pid in filter(is_alive, children):
            os.kill(pid, signal.SIGKILL)


def test_debug_is_off(server):
    assert server.python("from django.conf import settings; print(settings.DEBUG)") == "False"


def test_a_snapshot_of_over_a_megabyte_arrives(server, tmp_path):
    rows = [f"{50 + number / 1e4},30" for number in range(3000)]
    (tmp_path / "many.csv").write_text("\n".join(["latitude,longitude", *rows]))
    server.command(
        "importfile", "--game", "first", str(tmp_path / "many.csv"), "--as=artifacts", "--type", "Ж" * 100
    )
    with server.start().game_master("first").new_player().connect() as pda:
        assert len(pda.snapshot["markers"]) == 3000
