import shutil

import pytest

from tests.support.migrated import migrated_folder
from tests.support.server import Server
from tests.support.services import Postgres, Redis


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as service:
        yield service


@pytest.fixture(scope="module")
def redis():
    with Redis() as service:
        yield service


@pytest.fixture(scope="session")
def folder_with_a_game(tmp_path_factory):
    with Server(migrated_folder(tmp_path_factory.mktemp("first"))) as server:
        server.command("creategame", "first")
        return server.data_dir


@pytest.fixture
def server(tmp_path, folder_with_a_game):
    """Not yet started, on SQLite, with one game: `first`."""
    with Server(shutil.copytree(folder_with_a_game, tmp_path / "data")) as server:
        yield server
