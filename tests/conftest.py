"""Autouse fixtures stay off the database: tests of real processes have none in this one."""

import os
import signal
from itertools import count
from random import Random

import pytest
import time_machine
from django.db import connection
from django.utils import translation

# In a background job SIGINT is ignored, and the servers that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
pytest.register_assert_rewrite("tests.support")

from game.pda import snapshots  # noqa: E402
from tests.support.api import GmApi, PlayerApi  # noqa: E402
from tests.support.clock import START, Clock  # noqa: E402
from tests.support.factories import make_game, make_player  # noqa: E402
from tests.support.frames import with_room_for_frames  # noqa: E402
from tests.support.migrated import fill_with_migrated  # noqa: E402
from tests.support.server import Server  # noqa: E402
from world.access import rates  # noqa: E402
from world.engine import batches, lock, timers  # noqa: E402
from world.tracking import crossings, positions  # noqa: E402

REAL_PROCESSES = ("stack", "released", "browser")
Server.may_fork = True


def pytest_xdist_auto_num_workers(config):
    """Tests of real processes spend much of their time waiting, so with them there is one to spare."""
    return (os.cpu_count() or 1) + (0 if config.getoption("quick") else 1)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out real processes and tests marked slow")


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path.name in REAL_PROCESSES) or None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Real processes and slow files go first, so that no core is left idle behind a long one at the end."""
    if config.getoption("quick"):
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (item.path.parent.name not in REAL_PROCESSES, item.path not in slow))


@with_room_for_frames
def pytest_runtest_protocol(item, nextitem):
    return item.config.pluginmanager.get_plugin("runner").pytest_runtest_protocol(item, nextitem)


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker):
    """In memory, as Django's own, but copied: each worker would spend a quarter of a minute migrating."""
    with django_db_blocker.unblock():
        connection.close()
        connection.settings_dict["NAME"] = "file:memorydb_default?mode=memory&cache=shared"
        connection.ensure_connection()
        fill_with_migrated(connection.connection)


@pytest.fixture(autouse=True)
def _fresh_process_state(monkeypatch):
    monkeypatch.setattr(lock, "dice", Random(1))
    # A second passes between any two requests, or a quick machine would run into the rate limits.
    monkeypatch.setattr(rates, "monotonic", count().__next__)
    # Or a busy machine would split work into batches where a quick one does not.
    monkeypatch.setattr(batches, "BATCH_SECONDS", float("inf"))
    for memory in ("_unsaved", "_saved", "_jumps"):
        monkeypatch.setattr(positions, memory, {})
    for memory in ("_waiting", "_fences"):
        monkeypatch.setattr(crossings, memory, {})
    monkeypatch.setattr(timers, "_last_player_sweep", {})
    snapshots._follower_of.cache_clear()
    # A request leaves its language active in the thread.
    translation.deactivate()


@pytest.fixture
def clock():
    """Frozen at `START` until a test moves it."""
    with time_machine.travel(START, tick=False) as traveller:
        yield Clock(traveller)


@pytest.fixture
def game(db):
    return make_game()


@pytest.fixture
def other_game(db):
    return make_game("elsewhere")


@pytest.fixture
def player(game):
    return make_player(game)


@pytest.fixture
def gm_api(game):
    return GmApi(game)


@pytest.fixture
def player_api(player):
    return PlayerApi(player)


@pytest.fixture
def new_player_api(game):
    return lambda name="Ghost", game=game: PlayerApi(make_player(game, name))


@pytest.fixture
def rival_api(new_player_api):
    return new_player_api("Fang")


@pytest.fixture
def no_hold(gm_api):
    """Pickups take no time, which keeps the arithmetic of a test's deadlines plain."""
    gm_api.configure(holdSeconds=0)
