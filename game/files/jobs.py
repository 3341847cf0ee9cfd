"""An import as long work."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.engine.batches import UNDER_WAY
from world.engine.lock import Lock
from world.models import Job


def import_job(files: Iterable[str], advice: str) -> Job:
    title = _("Importing %(files)s") % {"files": ", ".join(files)}
    return Job(kind=Job.Kind.IMPORT, title=title, advice=advice)


def require_no_other_import(lock: Lock) -> list[Job]:
    """Its batches leave no events, so both could add the same place. Returns the game's other jobs."""
    others = list(lock.game.jobs.defer("form"))
    for job in others:
        if job.kind == Job.Kind.IMPORT and not job.interrupted and job.touched_at > lock.now - UNDER_WAY:
            raise ValidationError(_("Another import into this game is under way. Try again in a moment."))
    return others
