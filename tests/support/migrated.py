"""Empty, migrated databases to start from: migrating takes longer than most tests do."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from tests.support.server import Server
from tests.support.services import Postgres


def migrated_folder(folder: Path) -> Path:
    return shutil.copytree(_model_folder(), folder, dirs_exist_ok=True)


def migrated_database(postgres: Postgres) -> str:
    return postgres.new_database(like=_model_database(postgres))


@cache
def _model_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="zonekeeper-migrated-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    _migrate(folder, {})
    return folder


@cache
def _model_database(postgres: Postgres) -> str:
    url = postgres.new_database()
    with tempfile.TemporaryDirectory() as folder:
        _migrate(Path(folder), {"DATABASE_URL": url})
    return url


def _migrate(folder: Path, env: dict) -> None:
    with Server(folder, env) as server:
        server.command("migrate", "--skip-checks")
