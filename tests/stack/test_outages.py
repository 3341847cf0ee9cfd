"""A full disk and an absent database, under real servers."""

import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis as Client

from tests.support.migrated import migrated_database
from tests.support.server import Server
from tests.support.services import Postgres, Redis, wait_until

OUTAGE = "The database or the disk cannot be used"


def assert_unavailable(answer):
    assert (answer.status_code, answer.json()["error"]["code"]) == (503, "UNAVAILABLE")
    assert answer.headers["Retry-After"]


def assert_plain_page(answer):
    assert answer.status_code == 503
    assert "cannot use its database" in answer.text


def test_sqlite_syncs_every_commit(server):
    code = (
        "from django.db import connection\n"
        "for name in ('journal_mode', 'synchronous'):\n"
        "    print(connection.cursor().execute(f'PRAGMA {name}').fetchone()[0])"
    )
    full = "2"
    assert server.python(code).split() == ["wal", full]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_applies_nothing_and_needs_no_restart(server):
    gm = server.start().game_master("first")
    gm.call("PATCH", "game", {"holdSeconds": 0})
    artifact, player = gm.spawn(), gm.new_player()
    assert player.extract("start", artifact).is_success

    # No file of this one process may grow beyond what SQLite's log has reached.
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    written = (server.data_dir / "zonekeeper.sqlite3-wal").stat().st_size
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (written, usual[1]))
    assert_unavailable(player.extract("complete", artifact))
    assert player.bag() == []
    assert gm.artifact(artifact)["pickupCount"] == 0
    wait_until(lambda: server.output.count(OUTAGE) > 1, "a background task to fail too")

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    player.pick_up(artifact)
    assert player.bag() == ["Moonlight"]
    assert server.command("audit").stdout == "first: in order.\n"
    assert "Traceback" not in server.output


def test_an_absent_database_gives_503_and_needs_no_restart(tmp_path, redis):
    with (
        Postgres() as postgres,
        Server(tmp_path, {"DATABASE_URL": migrated_database(postgres), "REDIS_URL": redis.url}) as server,
    ):
        gm = server.start().new_game("raid", holdSeconds=0)
        artifact, player = gm.spawn(), gm.new_player()
        with player.connect() as pda:
            postgres.kill()
            # Together, since each waits for the database before it gives up.
            with ThreadPoolExecutor() as pool:
                api = pool.submit(player.extract, "start", artifact)
                page = pool.submit(server.http.get, player.join_url)
                # This one fails in a middleware, before any view.
                admin = pool.submit(server.http.get, "/admin/", headers={"Cookie": f"sessionid={'a' * 32}"})
            assert_unavailable(api.result())
            assert_plain_page(page.result())
            assert_plain_page(admin.result())

            postgres.start()
            wait_until(lambda: player.request("GET", "me").is_success, "the database to be used again")
            player.pick_up(artifact)
            pda.wait_for("marker.disappear", id=artifact["markerId"])
        assert player.bag() == ["Moonlight"]
        assert OUTAGE in server.output
        assert "Traceback" not in server.output


def test_a_worker_with_ticks_in_hand_outlives_redis(tmp_path):
    with (
        Postgres() as postgres,
        Redis() as broker,
        Server(tmp_path, {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url}) as server,
    ):
        worker, client = server.start_worker(), Client.from_url(broker.url)
        server.start_beat()

        def await_ticks_taken(count):
            def taken():
                sent = client.info("commandstats").get("cmdstat_lpush", {"calls": 0})["calls"]
                return sent - client.llen("celery") >= count

            worker.wait_for(taken, f"the worker to take {count} ticks")

        # Its threads wait for the database, and further ticks queue up behind them.
        postgres.kill()
        await_ticks_taken(14)
        broker.kill()
        worker.wait_for(lambda: "broker lost" in worker.output, "the worker to notice")
        broker.start()
        await_ticks_taken(1)
        # The ticks from before are now run, and acknowledged on a connection that has gone.
        postgres.start()
        worker.wait_for(lambda: "does not exist" in worker.output, "a tick to reach the empty database")
        await_ticks_taken(25)
