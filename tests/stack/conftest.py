import shutil

import pytest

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
def migrated_folder(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("migrated")) as server:
        server.command("creategame", "first")
        return server.data_dir


@pytest.fixture
def server(tmp_path, migrated_folder):
    """Not yet started, on SQLite, with one game: `first`."""
    with Server(shutil.copytree(migrated_folder, tmp_path / "data")) as server:
        yield server
