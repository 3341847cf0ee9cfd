"""How the automatic backups stand. It is a file in the data folder, so that every process knows."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from world.db.whole_files import write_whole

FAILED, SECOND_DISK = "failed", "second-disk"


class Kept(NamedTuple):
    path: str
    made_at: float
    size: int


@dataclass(frozen=True)
class Record:
    """Times are seconds since 1970."""

    made_at: float | None = None
    # The wait for the next one counts from here.
    tried_at: float | None = None
    problem: str = ""
    # How far each game's history had come in the last backup.
    history: str = ""
    # `BACKUP_DIR` at the last try, whether it could be seen, and where its disk was mounted.
    second_folder: str = ""
    was_there: bool = False
    mount_point: str = ""
    # No other file is ever deleted.
    kept: list[Kept] = field(default_factory=list)
    revision: int = 0


# On a full disk, this process still knows that backups fail and when to try again.
_unsaved: dict[Path, Record] = {}


def read() -> Record:
    if not settings.BACKUP_MINUTES:
        return Record()
    saved = Record()
    with suppress(OSError, ValueError, TypeError, KeyError):
        fields = json.loads(_path().read_bytes())
        saved = Record(**fields | {"kept": [Kept(*one) for one in fields["kept"]]})
    return max(saved, _unsaved.get(_path(), saved), key=lambda record: record.revision)


def save(record: Record) -> None:
    record = replace(record, revision=read().revision + 1)
    try:
        write_whole(_path(), json.dumps(asdict(record)).encode())
    except OSError:
        _unsaved[_path()] = record
    else:
        _unsaved.pop(_path(), None)


def _path() -> Path:
    return settings.DATA_DIR / "automatic-backups.json"
