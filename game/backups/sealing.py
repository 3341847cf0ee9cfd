"""An encrypted backup: a ZIP archive of `manifest.json`, the backup in age's format, and its locked keys."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import pyrage
from django.conf import settings
from django.core.management import CommandError

from game.backups import keys
from game.backups.writing import MANIFEST, SEALED_FORMAT
from world.db.whole_files import whole_file
from world.models import BackupKey

CONTENT, KEYS = "backup.zip.age", "keys/"


def manifest_of(path: Path) -> dict[str, Any]:
    with ZipFile(path) as archive:
        return dict(json.loads(archive.read(MANIFEST)))


def is_sealed(path: Path) -> bool:
    manifest = manifest_of(path)
    return manifest["format"] == SEALED_FORMAT and "server" in manifest


def server_mark() -> str:
    """By which erasing knows this server's backups, which it cannot open."""
    return hashlib.sha256(f"sealed by {settings.SECRET_KEY}".encode()).hexdigest()


def seal(plain: Path, path: Path, owners: Sequence[BackupKey]) -> None:
    told = {name: value for name, value in manifest_of(plain).items() if name in ("madeAt", "rank", "base")}
    manifest = {"format": SEALED_FORMAT, **told, "server": server_mark()}
    with whole_file(path) as file, ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for key in owners:
            archive.writestr(KEYS + key.user.get_username(), key.locked)
        with plain.open("rb") as source, archive.open(CONTENT, "w", force_zip64=True) as target:
            pyrage.encrypt_io(source, target, [pyrage.ssh.Recipient.from_str(key.public) for key in owners])


def accounts_of(path: Path) -> list[str]:
    with ZipFile(path) as archive:
        return [name.removeprefix(KEYS) for name in archive.namelist() if name.startswith(KEYS)]


def unseal(path: Path, into: IO[bytes], password: str) -> None:
    with ZipFile(path) as archive:
        unlocked = (keys.unlock(archive.read(KEYS + name), password) for name in accounts_of(path))
        if (key := next(filter(None, unlocked), None)) is None:
            raise CommandError("That password does not open the backup. Nothing was changed.")
        try:
            with archive.open(CONTENT) as source:
                pyrage.decrypt_io(source, into, [pyrage.ssh.Identity.from_buffer(key)])
        except (pyrage.DecryptError, OSError) as error:
            raise CommandError(f"{path} could not be decrypted ({error}). Nothing was changed.") from error
