"""Erasing positions, checked in the bytes that a running server leaves."""

import re
import shutil
import struct
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import psycopg
import pytest

from tests.support.migrated import migrated_database
from tests.support.server import Server

TRACK = [
    {"latitude": 51.38765431 + step * 1e-5, "longitude": 30.09876543, "accuracy": 5} for step in range(9)
]
ELSEWHERE = {"latitude": 48.12345678, "longitude": 11.12345678, "accuracy": 5}
ACCOUNT = "User.objects.create_superuser('boss', password='secret')"
BACK_UP = (
    "from game.backups import automatic, writing\n"
    "writing.write_before_migrating(), automatic.back_up_now('before-reset')\n"
    "writing.write(automatic.own_folder() / 'renamed.zip')"
)


def holding(places, *folders):
    """The files in which one of these stands, as a number or as text."""
    wanted = [
        form
        for latitude in (place["latitude"] for place in places)
        for form in (struct.pack(">d", latitude), struct.pack("<d", latitude), str(latitude)[:10].encode())
    ]
    return {
        path.name
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file() and any(form in content for content in _contents(path) for form in wanted)
    }


def _contents(path):
    yield path.read_bytes()
    if path.suffix == ".zip" and is_zipfile(path):
        with ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())


def erase(server, slug):
    def send(page, **values):
        token = re.search('csrfmiddlewaretoken" value="(.+?)"', server.http.get(page).text)[1]
        return server.http.post(page, data=values | {"csrfmiddlewaretoken": token}, follow_redirects=True)

    send("/admin/login/", username="boss", password="secret")
    page = send(f"/admin/afterwards/?_game={slug}", erase="1", sure="on").text
    server.http.cookies.clear()
    return page


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_no_position_is_left_in_the_bytes(database, server, request, tmp_path):
    stick, folders = tmp_path / "stick", [server.data_dir]
    stick.mkdir()
    server.env["ZONEKEEPER_BACKUP_DIR"] = str(stick)
    if database == "postgresql":
        server.env["DATABASE_URL"] = url = migrated_database(request.getfixturevalue("postgres"))
    gm, other = server.start().new_game("raid"), server.new_game("other")
    player = gm.new_player()
    other.new_player().post("sos", ELSEWHERE)
    for number, fix in enumerate(TRACK):
        assert player.request("POST", "sos", fix, key=f"call {number}").is_success
        player.post("location", fix)
    server.python(f"{ACCOUNT}\n{BACK_UP}")
    server.command("backup", str(tmp_path / "by-hand.zip"))
    if database == "postgresql":
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("CHECKPOINT")
            query = "SELECT current_setting('data_directory') || '/' || pg_relation_filepath('world_game')"
            folders.append(Path(connection.execute(query).fetchone()[0]).parent)
    assert all(holding(TRACK, folder) for folder in (*folders, stick))
    old = set(stick.glob("*.zip"))

    page = erase(server, "raid")

    assert "positions are erased." in page and "by-hand.zip" in page
    if database == "postgresql":
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("CHECKPOINT")
    assert holding(TRACK, *folders, stick) == set()
    (fresh,) = stick.glob("*.zip")
    assert fresh not in old
    assert {"renamed.zip", fresh.name} <= holding([ELSEWHERE], server.data_dir, stick)
    alerts = gm.get("alerts")
    again = player.request("POST", "sos", TRACK[0], key="call 0")
    assert (again.status_code, again.json()["error"]["code"]) == (409, "ANSWER_ERASED")
    assert gm.get("alerts") == alerts
    if database == "sqlite":
        kept = shutil.copy(server.data_dir / "backups" / "renamed.zip", tmp_path)
        with Server(tmp_path / "spare") as spare:
            assert "raid" in spare.command("restore", kept).stdout
