"""The action that writes a plan: all or nothing, in bulk, as one event."""

import logging
from collections.abc import Sequence

from django.utils.translation import gettext as _

from artifacts.actions import importing as artifacts
from collectibles.actions import loading
from collectibles.definitions import Config
from game.files.places.planning import Plan
from game.files.places.planning_choices import Role
from game.files.progress import Progress
from spawns.actions import importing as spawns
from world.actions.importing import NewSpawn, add_areas
from world.engine.lock import Lock, locked
from world.files.summaries import Summary

logger = logging.getLogger("game")

EVENT = "import.loaded"


def load(*, plan: Plan, configs: Sequence[Config], by: str, dry_run: bool, progress: Progress) -> Summary:
    """Config files that came with the places stand or fall with them."""
    plan.require_valid()
    if dry_run and configs:
        plan.summary.include(loading.load(game=plan.game, configs=configs, dry_run=True))
    if dry_run or not (configs or plan.summary.changes_anything):
        return plan.summary
    with locked(plan.game.pk, by=by) as lock:
        plan = plan.as_of(lock.game)
        plan.require_valid()
        summary = plan.summary
        if configs:
            kept = len(lock.events)
            summary.include(loading.load(game=lock.game, configs=configs))
            lock.events[kept:] = [event for event in lock.events[kept:] if event.kind != EVENT]
        if not summary.changes_anything:
            return summary
        _write(lock, plan, progress)
        files = [*plan.files, *(config.source for config in configs)]
        counts = {section.outcome.value: section.total for section in summary.sections(0)}
        lock.emit(EVENT, files=files, counts=counts)
    logger.info("[IMPORT] Loaded game=%s files=%r counts=%s", plan.game.slug, files, counts)
    return summary


def _write(lock: Lock, plan: Plan, progress: Progress) -> None:
    if plan.new_areas:
        add_areas(lock, plan.new_areas)
    for role, ensure_types, add, what in (
        (Role.ARTIFACTS, artifacts.ensure_types, artifacts.add_artifacts, _("Placing artifacts")),
        (Role.NPCS, spawns.ensure_templates, spawns.add_points, _("Placing NPC points")),
    ):
        wanted = plan.new_spawns[role]
        types = ensure_types(lock, {spawn.type_name for spawn in wanted})
        for batch in progress.batches(what, wanted):
            add(lock, [NewSpawn(types[one.type_name], one.point.place, one.values) for one in batch])
