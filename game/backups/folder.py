"""The part of the data folder that a backup holds."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings

from game.environment import PUSH_KEY_FILE
from world.db.whole_files import DRAFT_PREFIX

SECRET_KEY = "secret-key"
ADDRESS = "address"
# The rest is the database itself, earlier backups, and work in progress.
UPLOADS = "uploads"
COPIED = (UPLOADS, "games", "https", PUSH_KEY_FILE, ADDRESS)


def files() -> Iterator[Path]:
    for name in COPIED:
        path = settings.DATA_DIR / name
        if path.is_file():
            yield path
        elif path.is_dir():
            for parent, _folders, names in os.walk(path, onerror=_fail, followlinks=True):
                whole = (Path(parent, name) for name in sorted(names) if not name.startswith(DRAFT_PREFIX))
                yield from filter(Path.is_file, whole)


def uploads_mark() -> str:
    """It changes when an upload comes or goes. No upload is changed under its name."""
    names = sorted(str(path) for path in files() if path.is_relative_to(settings.DATA_DIR / UPLOADS))
    return hashlib.sha256(repr(names).encode()).hexdigest()


def _fail(error: OSError) -> None:
    # By default a folder that cannot be read is left out in silence.
    raise error


def belongs(name: str) -> bool:
    """Whether a path from an archive stays inside what a backup holds, on any system."""
    parts = name.split("/")
    odd = "\\" in name or (os.name == "nt" and ":" in name) or {"", ".", ".."} & set(parts)
    return not odd and parts[0] in (SECRET_KEY, *COPIED)


@contextmanager
def swapped(names: Iterable[str], new: Path, old: Path) -> Iterator[None]:
    """Puts these entries of `new` in place and the present ones in `old`. If the block fails, undoes it."""
    with ExitStack() as undo:
        for name in names:
            place = settings.DATA_DIR / name
            for source, target in ((place, old / name), (new / name, place)):
                if os.path.lexists(source):
                    source.rename(target)
                    undo.callback(target.rename, source)
        yield
        undo.pop_all()
