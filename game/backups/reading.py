"""Opens a backup, and refuses one that is damaged or newer than this version."""

import json
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db.models import Model

from game.backups import folder, ordering, rows, schema, sealing
from game.backups.writing import FORMAT, MANIFEST
from world.db.whole_files import sync

# zipfile raises RuntimeError for a member that claims a password or an unknown compression.
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError, ValidationError)


class Backup:
    def __init__(self, archive: ZipFile, path: Path) -> None:
        self._archive = archive
        manifest = json.loads(archive.read(MANIFEST))
        newer = CommandError(f"{path} is from a newer version. Upgrade Zonekeeper first.")
        if manifest["format"] > FORMAT:
            raise newer
        self.migrations = [(app, name) for app, name in manifest["migrations"]]
        if schema.unknown(self.migrations):
            raise newer
        self.made_at = str(manifest["madeAt"])
        self.rank = ordering.rank_in(manifest)
        self.files = [str(name) for name in manifest["files"]]
        # The name of the backup beside it that has the uploads, if it lacks them.
        self.base = Path(str(manifest.get("base", ""))).name
        self._sources = dict.fromkeys(self.files, archive)
        self._counts = dict(manifest["tables"])
        if not self.migrations or folder.SECRET_KEY not in self.files:
            raise ValueError("its manifest is incomplete")
        for name in self.files:
            if not folder.belongs(name):
                raise ValueError(f"the path {name!r} is not allowed")

    def take_uploads_from(self, base: "Backup") -> None:
        uploads = [name for name in base.files if name.startswith(f"{folder.UPLOADS}/")]
        self.files += uploads
        self._sources |= dict.fromkeys(uploads, base._archive)

    def unpack_files(self, into: Path) -> None:
        for name in self.files:
            path = into / name
            for parent in reversed(Path(name).parents):
                (into / parent).mkdir(mode=0o700, exist_ok=True)
            path.touch(mode=0o600)
            with self._sources[name].open(f"files/{name}") as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
                target.flush()
                sync(target.fileno())

    def load_table(self, model: type[Model]) -> None:
        table = model._meta.db_table
        with self._archive.open(f"tables/{table}.jsonl") as lines:
            if rows.load(model, lines) != self._counts[table]:
                raise ValueError(f"{table} has the wrong number of rows")


@contextmanager
def opened(path: Path, ask_password: Callable[[list[str]], str] = lambda accounts: "") -> Iterator[Backup]:
    """Checksums are compared as members are read, so damage may come to light anywhere in the block."""
    try:
        with ExitStack() as files:
            source: Any = path
            if sealing.is_sealed(path):
                source = files.enter_context(
                    tempfile.TemporaryFile(dir=settings.DATA_DIR, prefix=".restore-")
                )
                sealing.unseal(path, source, ask_password(sealing.accounts_of(path)))
            backup = Backup(files.enter_context(ZipFile(source)), path)
            if backup.base:
                if backup.base == path.name or not path.with_name(backup.base).is_file():
                    raise CommandError(f"{path} needs {backup.base} beside it. Nothing was changed.")
                backup.take_uploads_from(
                    files.enter_context(opened(path.with_name(backup.base), ask_password))
                )
            yield backup
    except DAMAGE as error:
        raise CommandError(f"{path} is damaged or is not a backup ({error}). Nothing was changed.") from error


def rank_of(path: Path) -> float:
    """It needs no password. Raises `CommandError` for what plainly cannot be restored."""
    with suppress(*DAMAGE):
        if sealing.is_sealed(path):
            manifest = sealing.manifest_of(path)
            if (base := Path(manifest.get("base", "")).name) and not path.with_name(base).is_file():
                raise CommandError(f"{path} needs {base} beside it.")
            return ordering.rank_in(manifest)
    with opened(path) as backup:
        return backup.rank
