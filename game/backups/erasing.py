"""Erases a game's positions and details wherever they are: in rows, the database's files and backups.

What is left to do is in the record, so it is finished after a crash, or when the stick comes back.
"""

import logging
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from game import backup_record
from game.backup_record import Record
from game.backups import automatic, scrubbing, thinning, writing
from game.backups.reading import DAMAGE
from world.db import compacting, whole_files
from world.games.actions.erasing import erase_positions
from world.models import Game, Receipt
from world.models.purposes import erased_models

logger = logging.getLogger(__name__)

# Among the places, which are otherwise folders.
DATABASE = "database"
RETRY_SECONDS = 5 * 60
# What a crash may leave of a backup or a restore.
LEFTOVERS = (f"**/{writing.DRAFT_PREFIX}*", ".restore-*", f"backups/{whole_files.DRAFT_PREFIX}*")


def erase(game: Game, by: str) -> None:
    """Afterwards, `unreached` says what still holds positions."""
    with automatic.turn():
        record = backup_record.read()
        backup_record.save(replace(record, erasing=record.erasing | {str(game.pk): by}))
        _carry_on(writing.write)


def finish_if_owed(write: automatic.Writer) -> None:
    if _can_go_on(backup_record.read()):
        with automatic.turn():
            # It may have been a GM's request that was still at work.
            if _can_go_on(backup_record.read()):
                _carry_on(write)


def unreached(game: Game) -> list[str]:
    """`DATABASE` and folders. The server keeps trying them."""
    return [place for place, game_ids in backup_record.read().unerased.items() if game.pk in game_ids]


def made_by_hand() -> list[str]:
    """Backups that someone has put outside the server's folders. They are not ours to change."""
    found = []
    for path in map(Path, backup_record.read().by_hand):
        with suppress(OSError):
            is_inside = path.is_relative_to(settings.DATA_DIR) or path.parent == settings.BACKUP_DIR
            if not is_inside and path.is_file():
                found.append(str(path))
    return found


def note_made_by_hand(path: Path) -> None:
    with suppress(automatic.NoBackup, OSError), automatic.turn():
        record = backup_record.read()
        paths = list(dict.fromkeys([*record.by_hand, str(path.absolute())]))
        backup_record.save(replace(record, by_hand=paths[-thinning.MOST_RECORDED :]))


def _can_go_on(record: Record) -> bool:
    failed_at = record.erasing_failed_at
    if failed_at is not None and 0 <= timezone.now().timestamp() - failed_at < RETRY_SECONDS:
        return False
    return bool(record.erasing or _within_reach(record) or any(map(thinning.is_there, record.doomed)))


def _within_reach(record: Record) -> list[str]:
    def is_there(place: str) -> bool:
        if Path(place) == settings.BACKUP_DIR:
            return automatic.look_at_second_disk(record).was_there
        with suppress(OSError):
            return place == DATABASE or Path(place).is_dir()
        return False

    return list(filter(is_there, record.unerased))


def _carry_on(write: automatic.Writer) -> None:
    record = _erase_rows(backup_record.read())
    places = _within_reach(record)
    doomed = list(filter(thinning.is_there, record.doomed))
    done = [DATABASE] if DATABASE in places and _compact() else []
    cause = ""
    if settings.BACKUP_MINUTES or doomed:
        record, cause = automatic.back_up(record, write)
    # The old backups go only once there is a new one: no game is left with none.
    if not cause:
        for one in doomed:
            with suppress(OSError):
                Path(one.path).unlink()
        done += [place for place in places if place != DATABASE and _clear(Path(place), record)]
    gone = {one for one in doomed if not thinning.is_there(one)}
    is_done = len(done) == len(places) and len(gone) == len(doomed)
    backup_record.save(
        replace(
            record,
            kept=[one for one in record.kept if one not in gone],
            apart=[one for one in record.apart if one not in gone],
            doomed=[one for one in record.doomed if one not in gone],
            unerased={place: ids for place, ids in record.unerased.items() if place not in done},
            erasing_failed_at=None if is_done else timezone.now().timestamp(),
        )
    )


def _erase_rows(record: Record) -> Record:
    if not record.erasing:
        return record
    game_ids = [int(game_id) for game_id in record.erasing]
    for game in Game.objects.filter(pk__in=game_ids):
        erase_positions(game=game, by=record.erasing[str(game.pk)])
    made = [*record.kept, *record.apart]
    folders = {settings.BACKUP_DIR, *(Path(one.path).parent for one in made)} - {None, automatic.own_folder()}
    unerased = {
        place: sorted({*record.unerased.get(place, []), *game_ids})
        for place in (DATABASE, str(settings.DATA_DIR), *sorted(map(str, folders)))
    }
    doomed = list(dict.fromkeys([*record.doomed, *made]))[-2 * thinning.MOST_RECORDED :]
    record = replace(record, erasing={}, unerased=record.unerased | unerased, doomed=doomed)
    backup_record.save(record)
    return record


def _compact() -> bool:
    try:
        compacting.drop_deleted([*erased_models(), Receipt])
    except DatabaseError as error:
        logger.error("Erased positions are still in the database's files: %s", error)
        return False
    return True


def _clear(place: Path, record: Record) -> bool:
    """What is not in the record is somebody's to keep, so it only loses the positions."""
    fresh = {Path(one.path) for one in (*record.kept, *record.apart) if one not in record.doomed}
    is_clear = True
    try:
        for leftover in _leftovers(place):
            if leftover.is_dir():
                shutil.rmtree(leftover)
            else:
                leftover.unlink()
        archives = _archives(place, record) - fresh
    except OSError as error:
        logger.error("Positions could not be erased in %s: %s", place, error)
        return False
    for path in sorted(archives):
        try:
            # Nothing can be taken out of it without a password.
            if scrubbing.is_sealed_by_us(path):
                path.unlink()
            elif scrubbing.is_ours(path, whatever_its_key=path.parent == automatic.own_folder()):
                scrubbing.scrub(path, record.unerased[str(place)])
        except (OSError, *DAMAGE) as error:
            logger.error("Positions could not be erased in %s: %s", path, error)
            is_clear = False
    return is_clear


def _leftovers(place: Path) -> Iterator[Path]:
    if place == settings.DATA_DIR:
        yield from [path for pattern in LEFTOVERS for path in place.glob(pattern)]
        place = automatic.own_folder()
    yield from place.glob(automatic.scratch_in(place).name)


def _archives(place: Path, record: Record) -> set[Path]:
    """Not every file is opened: closing the database's own would end this process's locks on it."""
    files = place.rglob("*") if place == settings.DATA_DIR else place.iterdir()
    by_hand = set(map(Path, record.by_hand))
    return {path for path in files if (path.suffix.lower() == ".zip" or path in by_hand) and path.is_file()}
