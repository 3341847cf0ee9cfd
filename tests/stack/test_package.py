"""Installed from a wheel or from Git, `zonekeeper` does the main job far from the checkout."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.server import ROOT, Server, clean_environment
from tests.support.services import require

OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check")


def pip(python, action, *args):
    subprocess.run([python, "-m", "pip", action, *OFFLINE, *args], env=clean_environment(), check=True)


def wheel(folder):
    pip(sys.executable, "wheel", "--wheel-dir", folder, ROOT)
    return next(folder.glob("zonekeeper-*.whl"))


def git(folder):
    require("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a Git checkout")
    return f"git+{ROOT.as_uri()}"


def install(source, folder):
    """Into a new environment that borrows our dependencies. Our editable install does not carry over."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip(folder / "bin" / "python", "install", "--ignore-installed", source)
    return packages


@pytest.mark.parametrize("source", [wheel, git])
def test_the_installed_command_serves_pages_and_respawns(source, tmp_path):
    packages = install(source(tmp_path), tmp_path / "venv")
    with Server(tmp_path / "data", program=[tmp_path / "venv/bin/zonekeeper"], cwd=tmp_path) as server:
        assert Path(server.python("import game; print(game.__file__)")).is_relative_to(packages)
        server.start("--demo")

        gm = server.new_game(holdSeconds=0)
        artifact, player = gm.spawn(respawnEnabled=True), gm.new_player()
        for address in ("/admin/login/", player.join_url):
            page = server.http.get(address, follow_redirects=True)
            assert page.status_code == 200, server.output
            files = re.findall(r'(?:src|href)="(/(?:static|pda/code)/[^"]+)"', page.text)
            assert files
            assert [file for file in files if not server.http.get(file).is_success] == []
        assert "Leaflet" in server.http.get("/static/leaflet/leaflet.js").text

        player.pick_up(artifact)
        gm.fast_forward(30 * 60)
        assert gm.artifact(artifact)["state"] == "hidden"
        assert server.stop() == 0
