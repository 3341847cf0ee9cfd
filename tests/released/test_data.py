"""A data folder and a backup that a release made open whole, and the games in them go on."""

import json
from io import StringIO
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from game.audit import audit
from tests.support.server import SPOT, GameMaster, Player, Server, fix_at
from tests.support.services import wait_until

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))
TABLES = """
import json
from django.apps import apps
models = apps.get_models(include_auto_created=True)
tables = {m._meta.db_table: list(m._base_manager.values()) for m in models if not m._meta.proxy}
print(json.dumps(tables, default=str))
"""


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(params=["data folder", "backup into SQLite", "backup into PostgreSQL"])
def upgraded(request, release, tmp_path):
    # No push service is allowed, so the released subscriptions lead nowhere.
    env = {"ZONEKEEPER_PUSH_SERVICES": ""}
    if "PostgreSQL" in request.param:
        env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    with Server(tmp_path, env) as server:
        if request.param == "data folder":
            with ZipFile(release / "data.zip") as archive:
                archive.extractall(tmp_path)
            # As `serve` does it, but with no timer firing before the rows are compared.
            server.python("from game.runtime import database; database.migrate()")
        else:
            server.command("restore", str(release / "backup.zip"))
        yield server


def test_nothing_is_lost_and_play_goes_on(release, upgraded):
    assert_whole(release, upgraded)
    held = json.loads((release / "held.json").read_text())
    upgraded.start()
    for slug, hands in held["games"].items():
        gm, player = GameMaster(upgraded, slug, hands["gmToken"]), Player(upgraded, hands["invitation"])
        assert_lets_in(upgraded, player, hands)
        if slug == "paused":
            assert_holds(player.post("location", fix_at(SPOT)), hands["me"])
            assert gm.artifact(hands["things"]["taken"])["state"] == "respawning"
            gm.post("game/resume")
            gm.fast_forward(3600)
        assert_plays_on(gm, player, hands)
    login = {"username": "gm", "password": held["password"]}
    assert submit(upgraded.http, "/admin/login/", login).headers["Location"] == "/admin/"
    assert set(upgraded.command("audit").stdout.splitlines()) == {
        f"{slug}: in order." for slug in held["games"]
    }
    assert "Traceback" not in upgraded.output


@pytest.mark.parametrize("file", Path(__file__).parent.glob("*/game.zip"), ids=lambda file: file.parent.name)
def test_a_game_file_opens(game, gm_api, file):
    call_command("importfile", "--game", game.slug, str(file), verbosity=0, stdout=StringIO())
    counts = {"artifacts": 4, "spawn-points": 3, "quests": 2, "collectibles": 2}
    counts |= dict.fromkeys(
        ("teams", "phases", "timed-messages", "landmarks", "hazards", "traders", "tags"), 1
    )
    assert {route: gm_api.get(route).json()["count"] for route in counts} == counts
    assert audit(game.pk) == []


def assert_whole(release, server):
    """Every released row, in its released columns. Later tables, columns and rows do not matter."""
    tables = json.loads(server.python(TABLES))
    for life in tables["hazards_life"]:
        life["base_id"] = life["base_key"] or None
    with ZipFile(release / "backup.zip") as backup:
        manifest = json.loads(backup.read("manifest.json"))
        for table, count in manifest["tables"].items():
            columns, *rows = map(json.loads, backup.read(f"tables/{table}.jsonl").splitlines())
            now = [[row[column] for column in columns] for row in tables[table]]
            assert len(rows) == count
            assert [row for row in rows if row not in now] == [], f"{table}: {columns}"
        for name in manifest["files"]:
            assert (server.data_dir / name).read_bytes() == backup.read(f"files/{name}"), name


def assert_holds(now, then, path="me"):
    """Equal, but for fields that have been added since."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value, f"{path}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for pair in zip(*(sorted(side, key=_id_of) for side in (now, then)), strict=True):
            assert_holds(*pair, path)
    else:
        assert now == then, path


def _id_of(member):
    return str(member.get("id")) if isinstance(member, dict) else ""


def submit(browser, path, form):
    browser.get(path)
    return browser.post(path, data={**form, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def assert_lets_in(server, player, hands):
    with server.new_client() as scanning, server.new_client() as typing:
        scanning.get(urlsplit(player.join_url).path)
        submit(typing, "/join/", {"code": hands["card"]})
        for browser in (scanning, typing):
            assert browser.get("/api/me").json()["player"]["id"] == player.id
        picture = scanning.get(hands["me"]["game"]["map"]["picture"]["url"])
        assert picture.content.startswith(b"\x89PNG")
    assert server.http.get(f"{hands['actorPath']}life").json()["code"] == hands["actorCode"]
    assert player.get("push/key")["publicKey"] == hands["pushKey"]


def assert_plays_on(gm, player, hands):
    things = hands["things"]
    wait_until(lambda: gm.artifact(things["taken"])["markerId"], "the respawn")
    wait_until(lambda: gm.get(f"spawn-points/{things['dog']['id']}")["markerId"], "the next dog")
    player.pick_up(things["lying"])
    # It was wounded before the upgrade.
    assert player.attack(things["boar"]).json()["killed"]
    assert player.post("npcs/kill-code", {"code": hands["actorCode"]})["killed"]
    player.post("rooms/7/collectibles/2/take")
    me = player.get("me")
    assert player.bag() == ["Moonlight", "Red Mushroom", "Moonlight", "Squishy Mushroom"]
    assert [quest["status"] for quest in me["quests"]] == ["completed", "completed"]
    assert me["player"]["xp"] == hands["me"]["player"]["xp"] + 100 + 7 + 7
