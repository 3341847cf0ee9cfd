"""Work that is too long for one hold of the lock. It commits as it goes, and lets play in between.

    with long_work(game.pk, Job(title=...)) as work:
        for row in work.each(rows):
            ...

Work that ends within one batch is one transaction, and leaves no `Job`.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from world.db import journal
from world.db.transactions import make_way, write_transaction
from world.engine import progress
from world.engine.lock import Lock, locked, locked_in_parts
from world.models import Game, Job

Thing = TypeVar("Thing")

BATCH_SECONDS = 0.1
# Of a batch that is recorded for undo. Keeping its rows takes the rest.
RECORDED_SHARE = 0.7
ROWS_A_READ = 100
ROWS_A_STATEMENT = 500
KEYS_A_READ = 100_000
# Work that has committed nothing for so long has died, also where no server runs to say so.
UNDER_WAY = timedelta(seconds=30)


class PartlyDone(ValidationError):
    """A refusal that came after some batches had been committed."""


class Work:
    def __init__(
        self, lock: Lock, commit: Callable[..., None] | None, job: Job | None, holding: Sequence[Job]
    ) -> None:
        self.lock = lock
        self.commits = 0
        # The last event before the latest time that it gave way.
        self.left_at = lock.game.last_event_number
        self._commit, self._job, self._holding = commit, job, holding
        self._depth = len(connection.savepoint_ids)
        self._since = time.monotonic()

    def give_way(self) -> None:
        """Where what is done so far may stand by itself. Rows read before this may be out of date after."""
        share = RECORDED_SHARE if journal.listener.get() else 1
        if time.monotonic() - self._since >= BATCH_SECONDS * share:
            self.unlocked(lambda: None)

    def unlocked(self, read: Callable[[], Thing]) -> Thing:
        """Commits, and reads while play goes on. Inside an action or another lock, it can only read."""
        if self._commit is None or len(connection.savepoint_ids) != self._depth:
            return read()
        found = []

        def meanwhile() -> None:
            self.commits, self.left_at = self.commits + 1, self.lock.game.last_event_number
            make_way(time.monotonic() - self._since)
            found.append(read())

        self._note_job()
        self._commit(meanwhile)
        self._since = time.monotonic()
        self._keep_jobs()
        return found[0]

    def chunks(self, things: Sequence[Thing], size: int, what: str = "") -> Iterator[Sequence[Thing]]:
        """Gives way between them. Without a `what` of their own, they are the job's progress."""
        for start in range(0, len(things), size):
            self._count(what, start, len(things))
            if start:
                self.give_way()
            yield things[start : start + size]

    def each(self, things: Sequence[Thing], what: str = "") -> Iterator[Thing]:
        return (chunk[0] for chunk in self.chunks(things, 1, what))

    def rows(self, table: QuerySet[Any], keys: Sequence[Any], what: str = "") -> Iterator[Any]:
        """In the keys' order, each read in the batch that it is given in. Those that are gone are skipped."""
        read: dict[Any, Any] = {}
        read_at, read_until = self.commits, 0
        for at, key in enumerate(self.each(keys, what)):
            if read_at != self.commits or at >= read_until:
                read_at, read_until = self.commits, at + ROWS_A_READ
                read = {row.pk: row for row in table.filter(pk__in=keys[at:read_until]).order_by()}
            if key in read:
                yield read[key]

    def parts(self, rows: QuerySet[Any], what: str) -> Iterator[QuerySet[Any]]:
        """For deleting or updating rows, however many. The caller must take each part out of `rows`."""
        keys = rows.order_by().values_list("pk", flat=True)
        if not keys[ROWS_A_STATEMENT:].exists():
            yield rows
            return
        done, total = 0, self.unlocked(keys.count)
        while done < total:
            # In the order of their keys, rows of one part lie on few of the database's pages.
            if not (found := self.unlocked(lambda: list(keys.order_by("pk")[:KEYS_A_READ]))):
                break
            for start in range(0, len(found), ROWS_A_STATEMENT):
                self._count(what, done + start, total)
                yield rows.model._base_manager.filter(pk__in=found[start : start + ROWS_A_STATEMENT])
                self.give_way()
            done += len(found)
        # Those that play has added meanwhile.
        yield rows

    def _count(self, what: str, done: int, total: int) -> None:
        if self._job and not what:
            self._job.done, self._job.total, what = done, total, self._job.title
        progress.current().tell(what, done, total)

    def _note_job(self) -> None:
        if job := self._job:
            job.game_id, job.actor, job.touched_at = self.lock.game.pk, self.lock.by, self.lock.now
            job.save(update_fields=["done", "total"] if job.pk else None)

    def _keep_jobs(self) -> None:
        """A process that was frozen for long finds that its work has been taken for interrupted."""
        keys = [job.pk for job in (self._job, *self._holding) if job]
        if Job.objects.filter(pk__in=keys, interrupted=False).update(touched_at=self.lock.now) < len(keys):
            raise ValidationError(_("This stood still for too long, and was broken off."))


@contextmanager
def long_work(
    game_id: int,
    job: Job | None = None,
    *,
    by: str = "",
    holding: Sequence[Job] = (),
    last_steps_wait: bool = False,
) -> Iterator[Work]:
    """`job` stands for the work until it is done. The jobs in `holding` are kept alive, and stay."""
    work = None
    try:
        with locked_in_parts(game_id, by=by, last_steps_wait=last_steps_wait) as (lock, commit):
            work = Work(lock, commit, job, holding)
            yield work
            if job and job.pk:
                Job.objects.filter(pk=job.pk).delete()
    except BaseException as error:
        if job and work and work.commits:
            # If this fails too, the job is found by its age.
            with suppress(DatabaseError), write_transaction():
                Job.objects.filter(pk=job.pk).update(interrupted=True)
            if isinstance(error, ValidationError):
                raise PartlyDone([_("Only a part was done."), *error.messages]) from error
        raise


def dismiss_job(*, game: Game, job_id: int) -> bool:
    """False if someone else has dismissed or continued it."""
    with locked(game.pk):
        return bool(interrupted_jobs(game).filter(pk=job_id).delete()[0])


def interrupted_jobs(game: Game) -> QuerySet[Job]:
    return game.jobs.filter(interrupted=True, kind=Job.Kind.REPORTED)
