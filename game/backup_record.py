"""How the automatic backups stand. It is a file in the data folder, so that every process knows."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from world.db.whole_files import write_whole

FAILED, SECOND_DISK, OVERDUE = "failed", "second-disk", "overdue"
# A backup may be late by half the interval, and at least by this.
LEAST_GRACE_SECONDS = 60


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
    # None while there is nothing new to back up. Only a backup that was made moves it on.
    due_at: float | None = None
    problem: str = ""
    # How far each game's history had come in the last backup.
    history: str = ""
    # `BACKUP_DIR` at the last try, whether it could be seen, and where its disk was mounted.
    second_folder: str = ""
    was_there: bool = False
    mount_point: str = ""
    # No other file is ever deleted.
    kept: list[Kept] = field(default_factory=list)
    # Those made before a step that cannot be undone. Thinning leaves them alone.
    apart: list[Kept] = field(default_factory=list)
    # Where the `backup` command has written.
    by_hand: list[str] = field(default_factory=list)
    # What is left to do of erasing positions: the games whose rows are to go, each with who asked,
    erasing: dict[str, str] = field(default_factory=dict)
    # the places that may still hold positions, each with the games' ids,
    unerased: dict[str, list[int]] = field(default_factory=dict)
    # and the backups that go as soon as they are seen.
    doomed: list[Kept] = field(default_factory=list)
    erasing_failed_at: float | None = None
    # The last backup on the second disk lacks the players' details, since no key could encrypt them.
    lacks_details: bool = False
    # Names the uploads in the last automatic backup.
    uploads: str = ""
    # When the rows alone last went to the second disk, and how long that took.
    recent_at: float | None = None
    recent_seconds: float = 0
    revision: int = 0


# On a full disk, this process still knows that backups fail and when to try again.
_unsaved: dict[Path, Record] = {}


def read() -> Record:
    saved = Record()
    with suppress(OSError, ValueError, TypeError, AttributeError):
        fields = json.loads(_path().read_bytes())
        files = {name: [Kept(*one) for one in fields.get(name, [])] for name in ("kept", "apart", "doomed")}
        saved = Record(**fields | files)
    return max(saved, _unsaved.get(_path(), saved), key=lambda record: record.revision)


def save(record: Record) -> None:
    record = replace(record, revision=read().revision + 1)
    try:
        write_whole(_path(), json.dumps(asdict(record)).encode())
    except OSError:
        _unsaved[_path()] = record
    else:
        _unsaved.pop(_path(), None)


def is_overdue(record: Record, up_seconds: float) -> bool:
    """It asks nothing of whoever makes the backups, who may hang. Time with no server does not count."""
    if not settings.BACKUP_MINUTES or record.due_at is None:
        return False
    late = min(timezone.now().timestamp() - record.due_at, up_seconds)
    return late > max(settings.BACKUP_MINUTES * 60 / 2, LEAST_GRACE_SECONDS)


def _path() -> Path:
    return settings.DATA_DIR / "automatic-backups.json"
