"""When a backup is due, and where it goes: to the second disk if that works, else into the data folder."""

import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import DatabaseError
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from game import backup_record, disk
from game.backup_record import FAILED, SECOND_DISK, Kept, Record
from game.backups import folder, keys, scrubbing, sealing, thinning, writing
from world.db.whole_files import put_in_place, whole_file
from world.models import Game, Player, PlayerDetails

logger = logging.getLogger(__name__)

# After a failure, the next try comes after this part of the usual wait.
RETRY_AFTER = 0.2
# A backup must not take the room that play needs.
LEFT_FOR_PLAY_BYTES = 50 * disk.MEGABYTE
# How long a GM waits for a backup that is being made.
TURN_SECONDS = 45

Writer = Callable[[Path], None]


class NoBackup(ValidationError):
    """Its message is for the GM."""

    def __str__(self) -> str:
        return str(self.message)


@contextmanager
def turn() -> Iterator[None]:
    """One thread of one process at a time makes backups, deletes them or changes their record."""
    try:
        held = FileLock(settings.DATA_DIR / "backing-up.lock").acquire(TURN_SECONDS)
    except Timeout as error:
        raise NoBackup(_("Another backup is being made. Try again in a minute.")) from error
    with held:
        yield


def own_folder() -> Path:
    return settings.DATA_DIR / "backups"


def describe() -> list[str]:
    """For the server's welcome."""
    if not settings.BACKUP_MINUTES:
        return []
    place = settings.BACKUP_DIR or own_folder()
    lines = [f"Backups, every {settings.BACKUP_MINUTES:g} min while a game runs: {place}"]
    if settings.BACKUP_DIR and not look_at_second_disk(backup_record.read()).was_there:
        lines += [f"That folder is not there. Until it is, they go to {own_folder()}"]
    return lines


def back_up_if_due(write: Writer) -> None:
    with turn():
        before = backup_record.read()
        if (after := _next_record(before, write)) != before:
            backup_record.save(after)


def back_up_now(reason: str) -> Path:
    """Returns once it is whole, or raises `NoBackup`. The reason, such as "before-reset", begins its name."""
    with turn():
        record, cause = back_up(backup_record.read(), writing.write, slugify(reason) or "backup")
        backup_record.save(record)
    if cause:
        raise NoBackup(_("No backup could be made (%(cause)s).") % {"cause": cause.rstrip(".")})
    return Path(record.apart[-1].path)


def _next_record(record: Record, write: Writer) -> Record:
    now = timezone.now().timestamp()
    is_running, history = read_games()
    seen = look_at_second_disk(record)
    is_new_disk = seen.was_there and not (record.was_there and record.second_folder == seen.second_folder)
    if seen.second_folder != record.second_folder and seen.problem == SECOND_DISK:
        seen = replace(seen, problem="")
    if not (is_running or history != record.history or record.problem):
        # The stick may go home once it holds everything.
        return replace(record, due_at=None)
    if settings.BACKUP_DIR and not seen.was_there and not seen.problem:
        seen = replace(seen, problem=SECOND_DISK)
    # A stick gets its backup at once, so that whoever plugged it in sees whether it works.
    if not is_new_disk:
        tried_at = now if record.tried_at is None else record.tried_at
        wait = settings.BACKUP_MINUTES * 60 * (RETRY_AFTER if record.problem == FAILED else 1)
        # A clock that was put back must not put the backups off.
        if 0 <= now - tried_at < wait:
            still_due_at = record.due_at if record.problem == FAILED else None
            return replace(seen, tried_at=tried_at, due_at=still_due_at or tried_at + wait)
    if record.due_at is None:
        # Now, since a backup that hangs saves nothing.
        backup_record.save(seen := replace(seen, due_at=now))
    return back_up(seen, write)[0]


def read_games() -> tuple[bool, str]:
    """Whether any runs, and how far their histories have come, which also shows work before and after."""
    now = timezone.now()
    has_players = Exists(Player.objects.filter(game=OuterRef("pk")))
    games = list(Game.objects.annotate(has_players=has_players).order_by("pk"))
    is_running = any(
        game.has_players and (game.starts_at or now) <= now and not game.over_since(now) for game in games
    )
    return is_running, " ".join(f"{game.pk}:{game.last_event_number}" for game in games)


def look_at_second_disk(record: Record) -> Record:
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


def back_up(record: Record, write: Writer, reason: str = "") -> tuple[Record, str]:
    """In a `turn`. Returns the new record, and the cause if it failed. With a reason, it is kept apart."""
    now, (is_running, history) = timezone.now().timestamp(), read_games()
    kept, apart, cause = list(record.kept), list(record.apart), ""
    record = replace(look_at_second_disk(record), tried_at=now, kept=kept, apart=apart)
    second = [Path(record.second_folder)] if record.was_there else []
    for place in [*second, own_folder()]:
        try:
            uploads = folder.uploads_mark()
            made = _write_into(place, reason or "automatic", kept, write)
        except (OSError, DatabaseError, CommandError) as error:
            logger.error("No backup could be made in %s: %s", place, error)
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            continue
        (apart if reason else kept).append(made)
        if not reason:
            record = replace(record, uploads=uploads)
            with suppress(OSError):
                recent_in(place).unlink()
        thinning.thin(place, kept)
        thinning.expire(apart, now)
        # One that took longer than the interval leaves the next due, but not late.
        next_at = max(now + settings.BACKUP_MINUTES * 60, timezone.now().timestamp())
        due_at = next_at if is_running and settings.BACKUP_MINUTES else None
        problem = SECOND_DISK if settings.BACKUP_DIR not in (None, place) else ""
        lacks_details = place != own_folder() and PlayerDetails.objects.exists() and not keys.owners_keys()
        record = replace(record, made_at=made.made_at, problem=problem, lacks_details=lacks_details)
        return replace(record, history=history, due_at=due_at), ""
    return replace(record, problem=FAILED), cause


def scratch_in(place: Path) -> Path:
    """Named after this server, since another may use the same disk."""
    return place / f".unfinished-{_server_name()}"


def recent_in(place: Path) -> Path:
    return place / f"recent-{_server_name()}.zip"


def _server_name() -> str:
    return hashlib.sha256(f"{settings.SECRET_KEY} {settings.DATA_DIR}".encode()).hexdigest()[:8]


def _write_into(place: Path, name: str, kept: list[Kept], write: Writer) -> Kept:
    """What it deletes to make room leaves `kept`, also if it fails."""
    if place == own_folder():
        place.mkdir(mode=0o700, exist_ok=True)
    with draft_in(place, lambda: _make_room(place, kept)) as draft:
        now = timezone.localtime()
        write_for(place, draft, write)
        path = _unused_name(place, f"{name}-{now:%Y-%m-%d-%H%M%S}")
        made = Kept(str(path), now.timestamp(), draft.stat().st_size)
        put_in_place(draft, path)
    return made


@contextmanager
def draft_in(place: Path, make_room: Callable[[], None] = lambda: None) -> Iterator[Path]:
    scratch = scratch_in(place)
    # What a server that was stopped half-way has left.
    shutil.rmtree(scratch, ignore_errors=True)
    make_room()
    try:
        scratch.mkdir(mode=0o700)
        yield scratch / "backup.zip"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_for(place: Path, path: Path, write: Writer) -> None:
    """Personal details leave the data folder encrypted or, until an owner has signed in, not at all."""
    if place.resolve().is_relative_to(settings.DATA_DIR.resolve()):
        write(path)
        return
    if not PlayerDetails.objects.exists():
        write(path)
        # Unless a list was checked in just then.
        if not PlayerDetails.objects.exists():
            return
        path.unlink()
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=writing.DRAFT_PREFIX) as scratch:
        plain = Path(scratch, path.name)
        write(plain)
        if owners := keys.owners_keys():
            sealing.seal(plain, path, owners)
            return
        scrubbing.scrub(plain, list(Game.objects.values_list("pk", flat=True)), only=[PlayerDetails])
        with plain.open("rb") as source, whole_file(path) as target:
            shutil.copyfileobj(source, target)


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
