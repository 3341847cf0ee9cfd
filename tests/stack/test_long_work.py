"""Long work whose process is killed between two batches, and the SQL that differs by database."""

import csv

import pytest

from tests.support.migrated import migrated_database, migrated_folder
from tests.support.server import Server
from tests.support.services import wait_until

KILLS = """
import os, signal
from datetime import timedelta
from itertools import count
from django.db import connection
from django.test import Client
from django.utils import timezone
from game.audit import audit
from tests.support.factories import *
from world.engine import batches
from world.games.actions import cloning, erasing, games

def kill_after(batch_count, work):
    connection.close()
    if not (child := os.fork()):
        gaps = count(1)
        batches.BATCH_SECONDS, batches.ROWS_A_STATEMENT = 0, 2
        batches.make_way = lambda held: next(gaps) == batch_count and os.kill(os.getpid(), signal.SIGKILL)
        try:
            work()
        finally:
            os._exit(0)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL

game, doomed = make_game(hold_seconds=0), make_game("doomed")
player = make_player(game, "=Стрілець")
for step in range(5):
    pick_up(player, make_artifact(game, north(step), type_name=f"Type {step}"))
with locked(game.pk) as lock:
    for _ in range(1100):
        lock.emit("game.edited", game, fields=[])
attempts = Attempt.objects.count()
kill_after(3, lambda: erasing.erase_positions(game=game))
kill_after(1, lambda: games.delete_game(game=doomed))
kill_after(1, lambda: cloning.clone_game(source=game, name="Next", slug="next", starts_at=None))
assert 0 < Attempt.objects.count() < attempts and Game.objects.count() == 3 and audit(game.pk) == []
Job.objects.update(touched_at=timezone.now() - timedelta(minutes=3))
browser = Client()
browser.force_login(User.objects.create_superuser("gm"))
print(browser.cookies.output(attrs=[], header="").strip())
"""
AFTERWARDS = """
from game.audit import audit
game = Game.objects.get()
assert (Attempt.objects.count(), Job.objects.count(), audit(game.pk)) == (0, 0, [])
won = game.events.filter(kind="artifact.picked_up").first()
won.pk, won.number = None, game.last_event_number + 1
won.save()
Pickup.objects.exclude(marker_id=won.data["marker"]).first().delete()
print(*audit(game.pk))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_server_finishes_what_a_kill_left(database, tmp_path, request):
    on_postgres = database == "postgresql"
    env = {"DATABASE_URL": migrated_database(request.getfixturevalue("postgres"))} if on_postgres else {}
    with Server(migrated_folder(tmp_path), env) as server:
        cookie = {"Cookie": server.python(KILLS)}
        server.start()

        def history():
            rows = list(csv.reader(server.http.get("/admin/history.csv", headers=cookie).text.splitlines()))
            return rows[-1][2] == "Players' positions erased" and rows[1:]

        rows = wait_until(history, "the erasing")
        assert [int(row[0]) for row in rows] == list(range(1, len(rows) + 1)) and len(rows) > 1100
        assert {row[4] for row in rows} == {"", "'=Стрілець"}
        wait_until(lambda: server.python("print(Job.objects.count())") == "0", "the other jobs")
        findings = server.python(AFTERWARDS)
        for words in ("has two winners", "give the same item", "not on record", "has counted"):
            assert words in findings
