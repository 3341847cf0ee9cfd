"""The action that writes a plan: all or nothing, in bulk, as one event."""

import logging
from collections.abc import Sequence

from game.files.configs import Config, load_all
from game.files.places.planning import Plan
from game.files.progress import Progress
from world.actions.importing import NewSpawn, add_areas
from world.engine.lock import Lock, locked
from world.files.summaries import Summary

logger = logging.getLogger("game")

EVENT = "import.loaded"


def load(*, plan: Plan, configs: Sequence[Config], by: str, dry_run: bool, progress: Progress) -> Summary:
    """Config files that came with the places stand or fall with them."""
    plan.require_valid()
    if dry_run and configs:
        plan.summary.include(load_all(plan.game, configs, dry_run=True))
    if dry_run or not (configs or plan.summary.changes_anything):
        return plan.summary
    with locked(plan.game.pk, by=by) as lock:
        plan = plan.as_of(lock.game)
        plan.require_valid()
        summary = plan.summary
        if configs:
            kept = len(lock.events)
            summary.include(load_all(lock.game, configs, by=by, dry_run=False))
            lock.events[kept:] = [event for event in lock.events[kept:] if event.kind != EVENT]
        if not summary.changes_anything:
            return summary
        _write(lock, plan, progress)
        files = [*plan.files, *(config.file for config in configs)]
        counts = {section.outcome.value: section.total for section in summary.sections(0)}
        lock.emit(EVENT, files=files, counts=counts)
    if plan.files:
        logger.info("[IMPORT] Loaded game=%s files=%r counts=%s", plan.game.slug, files, counts)
    return summary


def _write(lock: Lock, plan: Plan, progress: Progress) -> None:
    if plan.new_areas:
        add_areas(lock, plan.new_areas)
    for outline_role, rows in plan.rows.new.items():
        outline_role.add(lock, rows)
    for role, wanted in plan.new_spawns.items():
        names = {spawn.type_name for spawn in wanted if spawn.type_name}
        types = role.ensure_types(lock, names) if names else {}
        for batch in progress.batches(str(role.progress_label or role.label), wanted):
            role.add(lock, [NewSpawn(types.get(one.type_name), one.point.place, one.values) for one in batch])
