"""Empty, migrated databases to start from: migrating takes longer than most tests do."""

import hashlib
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import django
from filelock import FileLock

from tests.support.server import ROOT, Server
from tests.support.services import Postgres, require

KEPT = ROOT / ".pytest_cache" / "migrated"


def migrated_folder(folder: Path) -> Path:
    return Path(shutil.copytree(_model_folder(), folder, dirs_exist_ok=True))


def migrated_database(postgres: Postgres) -> str:
    return postgres.new_database(like=_model_database(postgres))


def fill_with_migrated(database: sqlite3.Connection) -> None:
    # From a copy, since opening the kept one would put files beside it while another worker copies it.
    with tempfile.TemporaryDirectory() as scratch:
        file = migrated_folder(Path(scratch)) / "zonekeeper.sqlite3"
        with closing(sqlite3.connect(file)) as model:
            model.backup(database)


@cache
def _model_folder() -> Path:
    """Shared by the workers, and kept for the next run while no migration changes."""
    sources = sorted([*ROOT.glob("*/migrations/*.py"), *ROOT.glob("game/*/migrations/*.py")])
    digest = hashlib.sha256(b"".join([django.__version__.encode(), *map(Path.read_bytes, sources)]))
    folder = KEPT / digest.hexdigest()
    KEPT.parent.mkdir(exist_ok=True)
    with FileLock(KEPT.with_suffix(".lock")):
        if not folder.exists():
            shutil.rmtree(KEPT, ignore_errors=True)
            _migrate(KEPT / "unfinished", {})
            (KEPT / "unfinished").rename(folder)
    return folder


@cache
def _model_database(postgres: Postgres) -> str:
    """Migrated once, and then loaded from a dump that is kept beside the model folder."""
    url, dump = postgres.new_database(), _model_folder().with_suffix(".dump")
    with FileLock(dump.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=KEPT) as scratch:
        if dump.exists():
            subprocess.run([require("pg_restore"), "--dbname", url, dump], check=True)
        else:
            _migrate(Path(scratch), {"DATABASE_URL": url})
            unfinished = Path(scratch, dump.name)
            subprocess.run([require("pg_dump"), "--format=custom", "--file", unfinished, url], check=True)
            unfinished.rename(dump)
    return url


def _migrate(folder: Path, env: dict) -> None:
    with Server(folder, env) as server:
        server.command("migrate", "--skip-checks")
