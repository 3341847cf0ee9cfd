import json
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import psutil
import psycopg
import pytest

from game.environment import CONNECTION_PREFIX
from tests.support.server import Server
from tests.support.services import wait_until

# However quick the machine, these fit into the bag and into a player's burst of requests.
MOST_PICKUPS = 250
FILES = {"uploads/1/map.png": b"picture", "https/authority.pem": b"ca", "games/first/notes.txt": b"notes"}
# Read through the real models, so that it shares no mistake with the backup.
EVERYTHING = """
import json
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    rows = model._base_manager.values_list()
    print(model._meta.label, sorted(json.dumps(row, default=str, sort_keys=True) for row in rows))
"""


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def played(tmp_path_factory, folder_with_a_game):
    """The demo and a game with a pickup, backed up while running and again when stopped."""
    home = tmp_path_factory.mktemp("played")
    with Server(shutil.copytree(folder_with_a_game, home / "data")).start("--demo") as server:
        for name, content in FILES.items():
            (server.data_dir / name).parent.mkdir(parents=True, exist_ok=True)
            (server.data_dir / name).write_bytes(content)
        gm = server.game_master("first")
        gm.call("PATCH", "game", {"holdSeconds": 0, "inventorySlots": MOST_PICKUPS + 1})
        player = gm.new_player("Стрілець")
        player.pick_up(gm.spawn())
        backup = server.run_beside("backup", home / "live.zip")
        for _ in range(MOST_PICKUPS):
            if backup.running:
                player.pick_up(gm.spawn())
        wait_until(lambda: not backup.running, "the backup")
        assert backup.stop() == 0, backup.output
        refusal = server.command("restore", str(home / "live.zip"), "--replace", check=False)
        assert "Stop it first" in refusal.stderr
        server.stop()
        server.python("Heartbeat.objects.all().delete()")
        server.command("backup", str(home / "still.zip"))
        return home, player, server.python(EVERYTHING)


def test_from_sqlite_into_postgresql_and_back_nothing_changes(played, postgres, tmp_path):
    home, _, everything = played
    assert (home / "still.zip").stat().st_mode & 0o777 == 0o600
    with Server(tmp_path / "big", {"DATABASE_URL": postgres.new_database()}) as big:
        big.command("restore", str(home / "still.zip"))
        assert big.python(EVERYTHING) == everything
        big.command("backup", str(tmp_path / "big.zip"))
        big.command("creategame", "takes-the-next-id")
        big.command("restore", str(tmp_path / "big.zip"), "--replace")
        assert big.python(EVERYTHING) == everything
    with Server(tmp_path / "small") as small:
        small.command("restore", str(tmp_path / "big.zip"))
        assert small.python(EVERYTHING) == everything
        for name in [*FILES, "secret-key"]:
            assert (small.data_dir / name).read_bytes() == (home / "data" / name).read_bytes()


def test_a_backup_of_a_running_game_is_of_one_moment_and_play_goes_on_from_it(played, server):
    home, player, _ = played
    assert "--replace" in server.command("restore", str(home / "live.zip"), check=False).stderr
    server.command("restore", str(home / "live.zip"), "--replace")
    with closing(sqlite3.connect(server.data_dir / "zonekeeper.sqlite3")) as database:
        pickups, bagged = database.execute(
            "SELECT (SELECT count(*) FROM artifacts_pickup WHERE player_id = :id),"
            " (SELECT count(*) FROM world_bagentry WHERE player_id = :id)",
            {"id": player.id.replace("-", "")},
        ).fetchone()
    assert pickups == bagged > 0
    assert "Moonlight" in player.through(server.start()).bag()


def test_a_suspended_server_is_not_restored_over(played, server, postgres, tmp_path):
    def refusal(one):
        return one.command("restore", str(played[0] / "still.zip"), "--replace", check=False).stderr

    # The second server of a folder, once the first has gone.
    with server.start().sibling() as second:
        second.start()
        server.kill()
        psutil.Process(second.process.pid).suspend()
        assert "Stop it first" in refusal(server)
    with (
        Server(tmp_path / "here", {"DATABASE_URL": postgres.url}) as here,
        closing(psycopg.connect(postgres.url, application_name=f"{CONNECTION_PREFIX}elsewhere")),
    ):
        assert "Stop it first" in refusal(here)


def test_a_bad_archive_changes_nothing(played, server, tmp_path):
    good = contents(played[0] / "still.zip")
    manifest = json.loads(good["manifest.json"])

    def stating(**changes):
        return {"manifest.json": json.dumps(manifest | changes)}

    escape = "uploads/../../../../escaped"
    cases = [
        ("newer version", stating(format=2)),
        ("newer version", stating(migrations=[*manifest["migrations"], ["world", "9999_future"]])),
        ("not allowed", stating(files=[*manifest["files"], escape]) | {f"files/{escape}": "x"}),
        ("damaged", {"tables/world_player.jsonl": good["tables/world_player.jsonl"].splitlines()[0]}),
        ("damaged", None),
    ]
    before, key = server.python(EVERYTHING), (server.data_dir / "secret-key").read_text()
    bad = tmp_path / "bad.zip"
    for complaint, changes in cases:
        with ZipFile(bad, "w") as archive:
            for name, content in (good | (changes or {})).items():
                archive.writestr(name, content)
        if changes is None:
            bad.write_bytes(bad.read_bytes().replace(b"notes", b"nodes", 1))
        result = server.command("restore", str(bad), "--replace", check=False)
        assert result.returncode == 1 and complaint in result.stderr and "Traceback" not in result.stderr
    assert (server.python(EVERYTHING), (server.data_dir / "secret-key").read_text()) == (before, key)
    assert not (tmp_path / "escaped").exists() and not (server.data_dir / "uploads").exists()


def test_an_upgrade_is_backed_up_first_and_that_backup_is_migrated_forward(server, postgres, tmp_path):
    server.command("migrate", "push", "zero")
    server.command("migrate", "contenttypes", "0001")
    folder = server.data_dir / "backups"
    folder.mkdir()
    for number in range(6):
        (folder / f"before-upgrade-{number:04}.zip").touch()
    server.start().stop()
    *earlier, made = sorted(folder.iterdir())
    assert len(earlier) == 4 and str(made) in server.output
    assert "tables/push_cursor.jsonl" not in contents(made)
    for name, env in (("small", {}), ("big", {"DATABASE_URL": postgres.new_database()})):
        with Server(tmp_path / name, env) as fresh:
            assert "Games: first." in fresh.command("restore", str(made)).stdout
            fresh.command("migrate", "--check")
            assert not (fresh.data_dir / "backups").exists()
            fresh.command("migrate", "push", "zero")
            fresh.start().stop() if env else fresh.command("migrate")
            (before,) = (fresh.data_dir / "backups").iterdir()
            assert "tables/push_cursor.jsonl" not in contents(before)
