"""Counts what players do toward their quests."""

from typing import Any

from world.engine.lock import Lock
from world.engine.objectives import goals_of
from world.models import Player


def count_objective(lock: Lock, player: Player, kind: str, *target_ids: Any, amount: int = 1) -> bool:
    """The player has done what a system's kind asks for. Says whether a quest wanted it."""
    counted = False
    for run in player.quest_runs.filter(active=True):
        for objective_id, goal in goals_of(run.quest.objectives.filter(other_kind=kind)).items():
            if tuple(one.pk for one in goal.targets) == target_ids:
                key = str(run.quest.objectives.get(pk=objective_id).target_id)
                run.tally[key] = run.tally.get(key, 0) + amount
                run.save()
                counted = True
    return counted
