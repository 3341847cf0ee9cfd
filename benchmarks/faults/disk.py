"""A folder that loses what was not synced when its power is cut. For 64-bit Linux; see unsynced.c."""

import os
import shutil
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tests.support.services import require

LENGTH, NOTE = struct.Struct("q"), struct.Struct("qqq")


class Disk:
    def __init__(self, root: Path) -> None:
        """It keeps its own files beside the folder."""
        library, self._notes = root.with_name("unsynced.so"), root.with_name("unsynced")
        source = Path(__file__).with_name("unsynced.c")
        subprocess.run([require("cc"), "-shared", "-fPIC", "-O1", "-o", library, source, "-ldl"], check=True)
        self._notes.mkdir()
        owner = root.parent.stat()
        shutil.chown(self._notes, owner.st_uid, owner.st_gid)
        # For each process that writes there.
        self.env = {
            "LD_PRELOAD": str(library),
            "UNSYNCED_ROOT": f"{root.resolve()}{os.sep}",
            "UNSYNCED_NOTES": str(self._notes),
        }

    def drop_unsynced(self) -> int:
        """Once all who write have been killed. Returns how many writes were lost."""
        lost = 0
        for path in self._notes.glob("*.undo"):
            with path.with_suffix(".file").open("r+b") as file:
                for file_size, offset, old_bytes in reversed(list(_read_notes(path.read_bytes()))):
                    file.seek(offset)
                    file.write(old_bytes)
                    file.truncate(file_size)
                    lost += 1
        for path in self._notes.iterdir():
            path.unlink()
        return lost


def _read_notes(notes: bytes) -> Iterator[tuple[int, int, bytes]]:
    at = LENGTH.size
    end = at + LENGTH.unpack_from(notes)[0] if notes else 0
    while at < end:
        file_size, offset, length = NOTE.unpack_from(notes, at)
        at += NOTE.size + length
        yield file_size, offset, notes[at - length : at]
