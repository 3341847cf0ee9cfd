"""Reads a game into a script."""

import math
from datetime import UTC, datetime

from django.db.models import Count
from django.utils import timezone

from game.rehearsal.obstacles import bar_hopeless_spawns
from world.engine import systems
from world.models import Foe, Game, Item, Phase
from world.models.areas import ground_of
from world.quests.models import Quest
from world.quests.queries.objectives import CORE_TARGETS, Goal, goals_of, objective_kinds
from world.rehearsal.script import HOUR, Chapter, Script, Side, Span, Task, Unplayed


def start_of(game: Game) -> datetime:
    return (game.starts_at or timezone.now().replace(second=0, microsecond=0)).astimezone(UTC)


def read_script(game: Game, hours: float, players: int = 1) -> Script:
    """Takes no lock and opens no transaction, which on SQLite would hold up every pickup."""
    teams = game.teams.annotate(members=Count("players")).order_by("name", "pk")
    script = Script(
        game=game,
        start=start_of(game),
        seconds=hours * HOUR,
        ground=ground_of(game.pk),
        quests=[],
        players=players,
        items={str(pk): name for pk, name in Item.objects.filter(game=game).values_list("pk", "name")},
        foes={str(pk): name for pk, name in Foe.objects.filter(game=game).values_list("pk", "name")},
        sides=tuple(Side(str(team.pk), team.name, team.members) for team in teams) or (Side(),),
    )
    for phase in Phase.objects.filter(game=game):
        span = _span(script, phase.starts_at, phase.ends_at)
        script.phases[phase.pk] = Chapter(phase.name, span, waits_for_gm=phase.starts_at is None)
    quests = list(Quest.objects.filter(game=game).prefetch_related(*CORE_TARGETS, "prerequisites"))
    goals = goals_of(one for quest in quests for one in quest.objectives.all() if one.other_kind)
    script.quests.extend(_task(script, quest, goals) for quest in quests)
    script.set_ups.update({part: part.read(script) for part in systems.parts("rehearsal")})
    bar_hopeless_spawns(script)
    return script


def _span(script: Script, start: datetime | None, end: datetime | None) -> Span:
    return Span(max(script.offset(start), 0) if start else 0, script.offset(end) if end else math.inf)


def _task(script: Script, quest: Quest, unplayed: dict[int, Goal]) -> Task:
    objectives = quest.objectives.all()
    return Task(
        str(quest.pk),
        quest.title,
        needs={str(one.target_id): one.count for one in objectives if one.pk not in unplayed},
        rewards_an_item=quest.reward_item_id is not None,
        team_ids=tuple(quest.team_ids),
        span=script.span_of(quest) & _span(script, quest.opens_at, quest.closes_at),
        requires=tuple(map(str, quest.required_ids)),
        max_completions=quest.max_completions,
        ordered=quest.ordered,
        shared=quest.shared,
        unplayed=tuple(_unplayed(unplayed[one.pk]) for one in objectives if one.pk in unplayed),
        reward_item_id=str(quest.reward_item_id or ""),
        repeatable=quest.repeatable,
    )


def _unplayed(goal: Goal) -> Unplayed:
    kind = objective_kinds().get(goal.kind)
    label = f"{kind.label if kind else goal.kind}: {goal.name}"
    return Unplayed(goal.kind, label, tuple(str(one.pk) for one in goal.targets), goal.needed)
