"""A quest names its targets, so it must be for no team that one of them is hidden from.

New set-ups are refused. One from before that rule stays, as a flaw, and PDAs leave the name out.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.engine.flaws import Flaw
from world.engine.lock import Lock
from world.models import ForTeams, Game, Team
from world.models.teams import admits
from world.quests.models import Objective, Quest
from world.quests.queries.objectives import goals_of, objective_kinds


class Exposure(NamedTuple):
    quest: Quest
    target: Any
    # The teams that have the quest and not the target. None stands for players in no team.
    to: frozenset[Any]

    @property
    def text(self) -> str:
        return _(
            "The quest “%(quest)s” is also for players who must not know of %(target)s. "
            "Give the quest only to teams that %(target)s is for."
        ) % {"quest": self.quest, "target": self.target}


def exposures_in(game_id: int, *, edited: Any = None, **objectives: Any) -> list[Exposure]:
    """Of the objectives that fit the lookups. `edited` is a target that stands in for its stored row."""
    kinds = [
        kind.name
        for kind in objective_kinds().values()
        if any(issubclass(model, ForTeams) for model in kind.target_models)
    ]
    found = Objective.objects.filter(quest__game_id=game_id, other_kind__in=kinds, **objectives)
    rows = list(found.select_related("quest"))
    goals = goals_of(rows)
    pairs = [
        (row.quest, edited if target == edited else target)
        for row in rows
        for target in goals[row.pk].targets
    ]
    return list(_exposures(game_id, [pair for pair in pairs if getattr(pair[1], "team_ids", None)]))


def _exposures(game_id: int, pairs: list[tuple[Quest, Any]]) -> Iterator[Exposure]:
    teams = [None, *Team.objects.filter(game_id=game_id).values_list("pk", flat=True)] if pairs else []
    for quest, target in pairs:
        if to := frozenset(one for one in teams if quest.is_for(one) and not admits(target.team_ids, one)):
            yield Exposure(quest, target, to)


def refuse_new(exposures: Iterable[Exposure], field: str, *, known: Iterable[Exposure] = ()) -> None:
    old = {(one.quest, one.target): one.to for one in known}
    if new := [one.text for one in exposures if one.to - old.get((one.quest, one.target), frozenset())]:
        raise ValidationError({field: list(dict.fromkeys(new))})


def check_teams_of_target(lock: Lock, row: Any) -> None:
    game_id = lock.game.pk
    if any(isinstance(row, tuple(kind.target_models)) for kind in objective_kinds().values()):
        refuse_new(exposures_in(game_id, edited=row), "team_ids", known=exposures_in(game_id))


def flaws(game: Game) -> list[Flaw]:
    return [Flaw(one.text, (one.quest, one.target)) for one in exposures_in(game.pk)]
