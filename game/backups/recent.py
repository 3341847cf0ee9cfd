"""Between two whole backups, the second disk gets the rows alone, so that little is lost with a laptop."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from django.core.management import CommandError
from django.db import DatabaseError
from django.utils import timezone

from game import backup_record
from game.backups import automatic, folder
from world.db.whole_files import put_in_place

logger = logging.getLogger(__name__)

EVERY_SECONDS = 30
# On a very large server, backing up takes at most this share of the time.
MOST_SHARE = 0.5

# Given the file, and the name of the whole backup beside it that has the uploads.
Writer = Callable[..., None]


def back_up_if_due(write: Writer) -> None:
    with automatic.turn():
        record, now = automatic.look_at_second_disk(backup_record.read()), timezone.now().timestamp()
        since = now - max(record.recent_at or 0, record.made_at or 0)
        if (
            not record.was_there
            or record.problem
            or 0 <= since < max(EVERY_SECONDS, record.recent_seconds / MOST_SHARE)
        ):
            return
        if not automatic.read_games()[0]:
            return
        # Not by the clock, or a jump of it meanwhile would put the next one off for hours.
        place, began = Path(record.second_folder), time.monotonic()
        base = Path(record.kept[-1].path) if record.kept else None
        has_uploads = (
            base and base.parent == place and base.exists() and record.uploads == folder.uploads_mark()
        )
        if base and has_uploads and _write(place, lambda path: write(path, base.name)):
            took = time.monotonic() - began
            backup_record.save(replace(record, recent_at=now, recent_seconds=took))
        else:
            # The whole backup also has the ways to fall back, and to tell the GM.
            backup_record.save(automatic.back_up(record, write)[0])


def _write(place: Path, write: automatic.Writer) -> bool:
    try:
        with automatic.draft_in(place) as draft:
            automatic.write_for(place, draft, write)
            put_in_place(draft, automatic.recent_in(place))
    except (OSError, DatabaseError, CommandError) as error:
        logger.error("The latest play could not be backed up in %s: %s", place, error)
        return False
    return True
