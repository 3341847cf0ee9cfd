"""Checks and writes what a quest asks for: its objectives, and the quests to finish first."""

from collections.abc import Collection, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.engine.lock import Lock
from world.quests.models import Objective, Prerequisite, Quest
from world.quests.queries.objectives import COLLECT, CORE_TARGETS, KILL, Goal, goals_of, objective_kinds


def check_goals(game_id: int, goals: Sequence[Goal], *, ordered: bool = False) -> None:
    if not goals:
        raise ValidationError({"objectives": _("A quest needs at least one objective.")})
    for goal in goals:
        if problem := problem_with(goal):
            raise ValidationError({"objectives": problem})
    # In order, a story may lead back to where it began.
    unique = [_identity(goal) for goal in goals if not ordered or _is_counted_by_target(goal)]
    if len(set(unique)) < len(unique):
        raise ValidationError({"objectives": _("Two objectives have the same target. Make them one.")})
    if any(target.game_id != game_id for goal in goals for target in goal.targets):
        raise ValidationError({"objectives": _("That belongs to another game.")})


def problem_with(goal: Goal) -> str | None:
    kinds, named = objective_kinds(), {"kind": goal.kind_name}
    if not (kind := kinds.get(goal.kind_name)):
        return _("There is no objective “%(kind)s”. Choose from: %(kinds)s.") % (
            named | {"kinds": ", ".join(kinds)}
        )
    models = [model._meta.concrete_model for model in kind.target_models]
    if len(goal.targets) > len(models):
        return _("An objective “%(kind)s” has a target too many.") % named
    if len(goal.targets) < len(models) or not all(map(isinstance, goal.targets, models)):
        return _("An objective “%(kind)s” lacks its target.") % named
    if not models and not goal.text.strip():
        return _("An objective “%(kind)s” needs a text that says what to do.") % named
    if goal.seconds and not kind.timed:
        return _("An objective “%(kind)s” takes no seconds.") % named
    if goal.needed != 1 and not kind.counted:
        return _("An objective “%(kind)s” can be asked for only once.") % named
    try:
        _objective(goal).clean_fields(exclude=["quest"])
    except ValidationError as error:
        return " ".join(error.messages)
    return None


def write_goals(quest: Quest, goals: Sequence[Goal]) -> None:
    keys = _keys_handed_on(quest, goals)
    quest.objectives.all().delete()
    for index, goal in enumerate(goals):
        kind, objective = objective_kinds()[goal.kind_name], _objective(goal)
        objective.quest, objective.key = quest, keys.get(index, objective.key)
        table: Any = kind.table
        holder = objective if table is Objective else table(objective=objective)
        for name, target in zip(kind.targets, goal.targets, strict=True):
            setattr(holder, f"{name}_id", target.pk)
        objective.save()
        if holder is not objective:
            holder.save()


def write_prerequisites(quest: Quest, requires: Collection[Quest]) -> None:
    wanted = list(dict.fromkeys(one.pk for one in requires))
    if Quest.objects.filter(game_id=quest.game_id, pk__in=wanted).count() < len(wanted):
        raise ValidationError({"requires": _("This game has no such quest.")})
    quest.prerequisites.all().delete()
    Prerequisite.objects.bulk_create(Prerequisite(quest=quest, required_id=pk) for pk in wanted)
    check_no_loop(quest.game_id)


def check_no_loop(game_id: int) -> None:
    order = TopologicalSorter[Quest]()
    for one in Prerequisite.objects.filter(quest__game_id=game_id).select_related("quest", "required"):
        order.add(one.quest, one.required)
    try:
        order.prepare()
    except CycleError as error:
        loop = _("That makes a loop, which nobody could start: %(quests)s.")
        raise ValidationError({"requires": loop % {"quests": " → ".join(map(str, error.args[1]))}}) from error


def check_stored_quests(game_id: int) -> None:
    """For rows that came from a file, past `save_quest`."""
    check_no_loop(game_id)
    for quest in Quest.objects.filter(game_id=game_id).prefetch_related(*CORE_TARGETS):
        check_goals(game_id, stated_goals(quest), ordered=quest.ordered)


def follow_renaming(lock: Lock, target: Any) -> None:
    for kind in objective_kinds().values():
        for name, model in zip(kind.targets, kind.target_models, strict=True):
            if kind.table is not Objective and isinstance(target, model):
                rows: Any = kind.table._default_manager.filter(**{name: target})
                for row in rows.select_related("objective__quest"):
                    lock.emit("quest.edited", row.objective.quest)


def stated_goals(quest: Quest) -> list[Goal]:
    return list(goals_of(quest.objectives.all()).values())


def _objective(goal: Goal) -> Objective:
    other_kind = "" if _is_counted_by_target(goal) else goal.kind_name
    return Objective(count=goal.needed, other_kind=other_kind, seconds=goal.seconds, text=goal.text.strip())


def _is_counted_by_target(goal: Goal) -> bool:
    return goal.kind_name in (COLLECT.name, KILL.name)


def _identity(goal: Goal, *, worded: bool = True) -> tuple[Any, ...]:
    about: Iterable[Any] = [one.pk for one in goal.targets] or [goal.text.strip() if worded else ""]
    return (goal.kind_name, *about)


def _keys_handed_on(quest: Quest, goals: Sequence[Goal]) -> dict[int, UUID]:
    """By the goal's index. Progress stays with the same objective, or else with one that was reworded."""
    objectives = list(quest.objectives.all())
    before = dict(zip((one.key for one in objectives), goals_of(objectives).values(), strict=True))
    keys: dict[int, UUID] = {}
    for worded in (True, False):
        for index, goal in enumerate(goals):
            same = _identity(goal, worded=worded)
            fitting = [key for key, old in before.items() if _identity(old, worded=worded) == same]
            if fitting and index not in keys:
                keys[index] = fitting[0]
                del before[fitting[0]]
    return keys
