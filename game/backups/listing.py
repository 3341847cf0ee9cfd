"""The backups in the server's folders, and a copy of one that may leave the server."""

import json
import shutil
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.conf import settings

from game import backup_record
from game.backups import automatic, keys, scrubbing, sealing, writing
from world.models import Game, PlayerDetails


class Backup(NamedTuple):
    path: Path
    made_at: datetime
    size: int
    is_on_second_disk: bool
    is_sealed: bool
    has_details: bool


def backups() -> list[Backup]:
    """The newest first. Another server may share the second disk, so there only those on record count."""
    record, own = backup_record.read(), automatic.own_folder()
    paths = {*own.glob("*.zip"), *(Path(one.path) for one in (*record.kept, *record.apart))}
    found = []
    for path in paths:
        # It has been thinned out, its disk has gone, or it is no backup.
        with suppress(OSError, BadZipFile, KeyError, ValueError, TypeError):
            if not path.is_symlink():
                manifest = sealing.manifest_of(path)
                made_at = datetime.fromisoformat(manifest["madeAt"]).astimezone(UTC)
                has_details = bool(manifest.get("tables", {}).get(PlayerDetails._meta.db_table))
                is_sealed = manifest["format"] == writing.SEALED_FORMAT
                found.append(
                    Backup(path, made_at, path.stat().st_size, path.parent != own, is_sealed, has_details)
                )
    return sorted(found, key=lambda one: one.made_at, reverse=True)


def open_to_leave(backup: Backup) -> IO[bytes]:
    """As on the second disk, personal details go encrypted or, until an owner has signed in, not at all."""
    if not backup.has_details:
        return backup.path.open("rb")
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=writing.DRAFT_PREFIX) as scratch:
        copy = Path(scratch, backup.path.name)
        # The backup may hold details of games that have none any more, so only those who may see all count.
        if owners := [key for key in keys.owners_keys() if key.user.is_superuser]:
            sealing.seal(backup.path, copy, owners)
        else:
            shutil.copyfile(backup.path, copy)
            scrubbing.scrub(copy, _game_ids(copy), only=[PlayerDetails])
        # It has no name, so nothing is left if the download breaks off.
        leaving = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115
        with copy.open("rb") as source:
            shutil.copyfileobj(source, leaving)
    leaving.seek(0)
    return leaving


def _game_ids(path: Path) -> list[int]:
    with ZipFile(path) as archive, archive.open(f"tables/{Game._meta.db_table}.jsonl") as table:
        column = json.loads(table.readline()).index("id")
        return [json.loads(line)[column] for line in table]
