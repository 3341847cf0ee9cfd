"""Files that appear whole or not at all, also when the disk fills or the power fails."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from django.core.files.storage import FileSystemStorage

DRAFT_PREFIX = ".draft-"


def sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's cache. Some file systems can do no better.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """What was there stays until the block has ended well. Its permissions pass to the new file."""
    draft = path.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            # There may be no such file, and a memory stick has no permissions.
            with suppress(OSError):
                shutil.copymode(path, draft)
            yield file
            file.flush()
            sync(file.fileno())
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


def put_in_place(draft: Path, path: Path) -> None:
    """The draft must be on the same disk, and synced."""
    draft.replace(path)
    # Until its folder is synced, the new name is only in memory. Windows cannot open a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)


class WholeFileStorage(FileSystemStorage):
    """Django's own leaves half a picture on a full disk, and syncs none before a row names it."""

    def _save(self, name: str, content: Any) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            for chunk in content.chunks():
                file.write(chunk.encode() if isinstance(chunk, str) else chunk)
        return name.replace("\\", "/")
