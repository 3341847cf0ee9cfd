"""Keeps uploads between their preview and the confirmation, where every web process can find them."""

import base64
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings

from world.files.pieces import KEEP_SECONDS, is_ticket
from world.files.text import File
from world.models import Game

LARGE = ".large"


def keep(game: Game, files: Sequence[File]) -> str:
    """Returns the ticket that gets them back."""
    _discard_abandoned()
    ticket = new_ticket()
    folder = _folder(game, ticket)
    folder.mkdir(parents=True)
    # Users' file names are kept as data, never as paths.
    try:
        for position, file in enumerate(files):
            (folder / f"{position:04}").write_bytes(file.name.encode() + b"\0" + file.content)
            if file.path:
                file.path.rename(folder / f"{position:04}{LARGE}")
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return ticket


def look(game: Game, ticket: str) -> list[File]:
    """For another preview. Empty if they were taken, or have been discarded."""
    try:
        return _read(_folder(game, ticket)) if is_ticket(ticket) else []
    except OSError:
        return []


def keep_sealed(game: Game, files: Sequence[File]) -> str:
    """For personal data. Only the ticket holds the key, so an abandoned preview leaves nothing to read."""
    key = new_ticket()
    seal = _cipher(key).encrypt
    return keep(game, [File("", seal(file.name.encode() + b"\0" + file.content)) for file in files]) + key


def look_sealed(game: Game, ticket: str) -> list[File]:
    kept, key = _halves(ticket)
    try:
        opened = [_cipher(key).decrypt(file.content).partition(b"\0") for file in look(game, kept)]
    except InvalidToken:
        return []
    return [File(name.decode(), content) for name, _, content in opened]


def discard_sealed(game: Game, ticket: str) -> None:
    discard(game, _halves(ticket)[0])


def _halves(ticket: str) -> tuple[str, str]:
    return ticket[: len(ticket) // 2], ticket[len(ticket) // 2 :]


def _cipher(key: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(sha256(key.encode()).digest()))


@contextmanager
def taken(game: Game, ticket: str) -> Iterator[list[File]]:
    """Empty if they were taken before, or have been discarded."""
    if not is_ticket(ticket):
        yield []
        return
    try:
        # Of two clicks at once, one gets all the files and the other none.
        kept = _folder(game, ticket)
        folder = kept.rename(kept.with_suffix(".taken"))
    except OSError:
        yield []
        return
    try:
        yield _read(folder)
    finally:
        # Windows cannot delete what a virus scanner has open. It is then discarded later.
        shutil.rmtree(folder, ignore_errors=True)


def discard(game: Game, ticket: str) -> None:
    with taken(game, ticket):
        pass


def new_ticket() -> str:
    return secrets.token_hex(16)


def _read(folder: Path) -> list[File]:
    files = []
    for path in sorted(folder.glob("????")):
        (name, _, content), large = path.read_bytes().partition(b"\0"), path.with_suffix(LARGE)
        files.append(File(name.decode(), content, path=large if large.exists() else None))
    return files


def _root() -> Path:
    return settings.DATA_DIR / "pending-imports"


def _folder(game: Game, ticket: str) -> Path:
    return _root() / f"{game.pk}-{ticket}"


def _discard_abandoned() -> None:
    for folder in _root().glob("*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - KEEP_SECONDS:
                shutil.rmtree(folder)
