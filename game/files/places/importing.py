"""The action that writes a plan: in bulk, as one event, and a long one in batches.

All is checked first. If it is interrupted all the same, importing the files again adds the rest.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress

from django.utils.translation import gettext as _

from game.files.configs import Config, load_all
from game.files.jobs import import_job, require_no_other_import
from game.files.places.phases import with_phases
from game.files.places.planning import Plan
from world.actions.importing import NewSpawn, add_areas
from world.engine.batches import Work, long_work
from world.engine.progress import Progress, reporting_to
from world.files.summaries import Summary
from world.models import Job

logger = logging.getLogger("game")

EVENT = "import.loaded"
ROWS_AT_ONCE = 250
PLANS_OUTSIDE_THE_LOCK = 2


class _Outdated(Exception):
    """The set-up has changed since the plan was made."""


def load(*, plan: Plan, configs: Sequence[Config], by: str, dry_run: bool, progress: Progress) -> Summary:
    """Config files that came with the places stand or fall with them."""
    plan.require_valid()
    if dry_run and configs:
        plan.summary.include(load_all(plan.game, configs, dry_run=True))
    if dry_run or not (configs or plan.summary.changes_anything):
        return plan.summary
    with reporting_to(progress):
        for _try in range(PLANS_OUTSIDE_THE_LOCK):
            with suppress(_Outdated):
                return _load(plan, configs, by, may_plan=False)
            plan = plan.again()
        return _load(plan, configs, by, may_plan=True)


def _load(plan: Plan, configs: Sequence[Config], by: str, *, may_plan: bool) -> Summary:
    job = import_job(plan.files, _("Import it again to add the rest."))
    with long_work(plan.game.pk, job, by=by) as work:
        lock = work.lock
        others = require_no_other_import(lock) if plan.files else []
        if plan.is_outdated(lock.game, plan.game.last_event_number):
            if not may_plan:
                raise _Outdated
            plan = plan.again()
        plan.require_valid()
        summary = plan.summary
        if configs:
            kept = len(lock.events)
            summary.include(load_all(lock.game, configs, by=by, dry_run=False))
            lock.events[kept:] = [event for event in lock.events[kept:] if event.kind != EVENT]
        if not summary.changes_anything:
            return summary
        rest = plan
        while not _write(work, rest):
            rest = work.unlocked(rest.again).as_of(lock.game)
            rest.require_valid()
        files = [*plan.files, *(config.file for config in configs)]
        counts = {section.outcome.value: section.total for section in summary.sections(0)}
        lock.emit(EVENT, files=files, counts=counts)
        if earlier_tries := [one.pk for one in others if one.title == job.title]:
            Job.objects.filter(pk__in=earlier_tries).delete()
    if plan.files:
        logger.info("[IMPORT] Loaded game=%s files=%r counts=%s", plan.game.slug, files, counts)
    return summary


def _write(work: Work, plan: Plan) -> bool:
    """False if a GM has changed the set-up between two batches, so that the rest must be planned again."""
    lock, checked_at = work.lock, work.commits

    def is_outdated() -> bool:
        nonlocal checked_at
        has_given_way, checked_at = work.commits > checked_at, work.commits
        return has_given_way and plan.is_outdated(lock.game, work.left_at, surely=True)

    if plan.new_areas:
        add_areas(lock, plan.new_areas)
    for outline_role, rows in plan.rows.new.items():
        for some in work.chunks(rows, ROWS_AT_ONCE):
            if is_outdated():
                return False
            outline_role.add(lock, some)
    for role, wanted in plan.new_spawns.items():
        names = {spawn.type_name for spawn in wanted if spawn.type_name}
        types = role.ensure_types(lock, names) if names else {}
        for batch in work.chunks(wanted, ROWS_AT_ONCE, str(role.progress_label or role.label)):
            if is_outdated():
                return False
            spawns = [NewSpawn(types.get(one.type_name), one.point.place, one.values) for one in batch]
            role.add(lock, with_phases(lock, spawns))
    return True
