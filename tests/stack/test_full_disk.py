"""Uploads, files and the health check when nothing more can be written, and servers that start together."""

import resource
import sys
from zipfile import ZipFile

import pytest

from tests.support.server import MANAGE, Server
from tests.support.services import wait_until

needs_limits = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
WITH_SMALL_FILES = (
    "import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)); "
    "os.execv(sys.argv[1], sys.argv[1:])"
)


@needs_limits
def test_an_upload_is_answered_and_the_health_check_knows_at_once(server):
    gm = server.start().game_master("first")
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (20_000, usual[1]))
    assert gm.request("POST", "players", {"name": "Fang"}).status_code == 503
    health = server.http.get("/healthz")
    assert (health.status_code, health.json()["problems"]) == (503, ["disk"])

    page = server.http.post("/admin/import/", content=bytes(5_000_000), headers={"Cookie": "sessionid=a"})
    assert page.status_code == 503 and "disk is full" in page.text
    api = gm.request("POST", "areas", {"name": "x" * 200_000})
    assert (api.status_code, api.json()["error"]["code"]) == (503, "UNAVAILABLE")
    assert "disk is full" in api.text

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    wait_until(lambda: server.http.get("/healthz").is_success, "the next tick")
    assert "Traceback" not in server.output


@needs_limits
def test_an_export_that_does_not_fit_leaves_the_earlier_one(server, tmp_path):
    rows = [f"{50 + number / 1e4},30" for number in range(500)]
    (tmp_path / "many.csv").write_text("\n".join(["latitude,longitude", *rows]))
    server.command("importfile", "--game=first", tmp_path / "many.csv", "--as=artifacts", "--type", "Ж" * 100)
    target = tmp_path / "out" / "places.geojson"
    target.parent.mkdir()
    target.write_text("earlier")
    with Server(server.data_dir, program=(sys.executable, "-c", WITH_SMALL_FILES, *MANAGE)) as limited:
        result = limited.command("exportfile", "--game=first", target, check=False)
    assert (result.returncode, result.stderr) == (1, f"CommandError: {target}: File too large.\n")
    assert [path.read_text() for path in target.parent.iterdir()] == ["earlier"]


def test_of_servers_started_at_once_one_sets_up_and_one_backs_up(tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    with Server(tmp_path / "new", {"ZONEKEEPER_BACKUP_DIR": str(stick)}) as server, server.sibling() as other:
        twins = [server.run_beside("serve", "--port", server.port) for _ in range(2)]
        server.command("creategame", "meanwhile")
        (second,) = wait_until(lambda: [one for one in twins if not one.running], "one to give up")
        (first,) = set(twins) - {second}
        assert second.stop() == 1
        assert second.output.startswith("CommandError: Zonekeeper is already running")
        assert "already running" in other.start().output
        assert "Password: " in first.output and "already running" not in first.output

        (made,) = wait_until(lambda: list(stick.glob("*.zip")), "a backup")
        assert b"meanwhile" in ZipFile(made).read("tables/world_game.jsonl")
        assert other.process.children() == {} and list(stick.glob("*.zip")) == [made]
