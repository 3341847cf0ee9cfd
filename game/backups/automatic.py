"""When a backup is due, and where it goes: to the second disk if that works, else into the data folder."""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from game import backup_record, disk
from game.backup_record import FAILED, SECOND_DISK, Kept, Record
from game.backups import folder, thinning
from world.db.whole_files import put_in_place
from world.models import Game, Player

logger = logging.getLogger(__name__)

# After a failure, the next try comes after this part of the usual wait.
RETRY_AFTER = 0.2
# A backup must not take the room that play needs.
LEFT_FOR_PLAY_BYTES = 50 * disk.MEGABYTE

Writer = Callable[[Path], None]


def own_folder() -> Path:
    return settings.DATA_DIR / "backups"


def describe() -> list[str]:
    """For the server's welcome."""
    if not settings.BACKUP_MINUTES:
        return []
    place = settings.BACKUP_DIR or own_folder()
    lines = [f"Backups, every {settings.BACKUP_MINUTES:g} min while a game runs: {place}"]
    if settings.BACKUP_DIR and not _look_at_second_disk(backup_record.read()).was_there:
        lines += [f"That folder is not there. Until it is, they go to {own_folder()}"]
    return lines


def back_up_if_due(write: Writer) -> None:
    before = backup_record.read()
    if (after := _next_record(before, write)) != before:
        backup_record.save(after)


def _next_record(record: Record, write: Writer) -> Record:
    now = timezone.now().timestamp()
    is_running, history = _read_games()
    seen = _look_at_second_disk(record)
    is_new_disk = seen.was_there and not (record.was_there and record.second_folder == seen.second_folder)
    if seen.second_folder != record.second_folder and seen.problem == SECOND_DISK:
        seen = replace(seen, problem="")
    if not (is_running or history != record.history or record.problem):
        # The stick may go home once it holds everything.
        return record
    if settings.BACKUP_DIR and not seen.was_there and not seen.problem:
        seen = replace(seen, problem=SECOND_DISK)
    # A stick gets its backup at once, so that whoever plugged it in sees whether it works.
    if not is_new_disk:
        if record.tried_at is None:
            return replace(seen, tried_at=now)
        wait = settings.BACKUP_MINUTES * 60 * (RETRY_AFTER if record.problem == FAILED else 1)
        # A clock that was put back must not put the backups off.
        if 0 <= now - record.tried_at < wait:
            return seen
    return _back_up(replace(seen, tried_at=now), history, write)


def _read_games() -> tuple[bool, str]:
    """Whether any runs, and how far their histories have come, which also shows work before and after."""
    now = timezone.now()
    has_players = Exists(Player.objects.filter(game=OuterRef("pk")))
    games = list(Game.objects.annotate(has_players=has_players).order_by("pk"))
    is_running = any(
        game.has_players and (game.starts_at or now) <= now and not game.over_since(now) for game in games
    )
    return is_running, " ".join(f"{game.pk}:{game.last_event_number}" for game in games)


def _look_at_second_disk(record: Record) -> Record:
    place = settings.BACKUP_DIR
    name = str(place or "")
    mount_point = record.mount_point if record.second_folder == name else ""
    is_there = False
    with suppress(OSError):
        # A disk that is taken away may leave an empty folder behind, on the server's own.
        if place and place.is_dir() and (not mount_point or os.path.ismount(mount_point)):
            real = place.resolve()
            is_there, mount_point = True, str(next(filter(os.path.ismount, [real, *real.parents]), ""))
    return replace(record, second_folder=name, was_there=is_there, mount_point=mount_point)


def _back_up(record: Record, history: str, write: Writer) -> Record:
    kept = list(record.kept)
    second = [Path(record.second_folder)] if record.was_there else []
    for place in [*second, own_folder()]:
        try:
            made = _write_into(place, kept, write)
        except OSError as error:
            logger.error("No backup could be made in %s: %s", place, error)
            continue
        problem = SECOND_DISK if settings.BACKUP_DIR not in (None, place) else ""
        return replace(record, made_at=made.made_at, problem=problem, history=history, kept=kept)
    return replace(record, problem=FAILED, kept=kept)


def _write_into(place: Path, kept: list[Kept], write: Writer) -> Kept:
    """Brings `kept` up to date, also if it fails."""
    if place == own_folder():
        place.mkdir(mode=0o700, exist_ok=True)
    # Named after this server, since another may use the same disk.
    server = hashlib.sha256(f"{settings.SECRET_KEY} {settings.DATA_DIR}".encode()).hexdigest()[:8]
    scratch = place / f".unfinished-{server}"
    # What a server that was stopped half-way has left.
    shutil.rmtree(scratch, ignore_errors=True)
    _make_room(place, kept)
    now = timezone.localtime()
    try:
        scratch.mkdir(mode=0o700)
        write(scratch / "backup.zip")
        path = _unused_name(place, f"automatic-{now:%Y-%m-%d-%H%M%S}")
        made = Kept(str(path), now.timestamp(), (scratch / "backup.zip").stat().st_size)
        put_in_place(scratch / "backup.zip", path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    kept.append(made)
    thinning.thin(place, kept)
    return made


def _make_room(place: Path, kept: list[Kept]) -> None:
    needed = kept[-1].size if kept else sum(path.stat().st_size for path in folder.files())
    thinning.make_room(place, kept, needed)
    free = disk.free_bytes(place)
    shares_disk = place.stat().st_dev == settings.DATA_DIR.stat().st_dev
    if shares_disk and free is not None and free < needed + LEFT_FOR_PLAY_BYTES:
        raise OSError(f"The disk has only {free // disk.MEGABYTE} MB left, which play needs.")


def _unused_name(place: Path, stem: str) -> Path:
    path = place / f"{stem}.zip"
    return _unused_name(place, f"{stem}+") if path.exists() else path
