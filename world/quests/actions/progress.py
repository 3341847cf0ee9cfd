"""Counts what players do toward their quests."""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import FilteredRelation, Q, QuerySet

from world.actions.signals import Deed
from world.db.compiled import compiled
from world.engine.lock import Lock
from world.models import Player
from world.models.events import Recipients
from world.phases.actions import phases
from world.quests.actions.openings import is_open, settle_if_due
from world.quests.actions.rewards import finish, is_done
from world.quests.models import Objective, Quest, QuestRun, TeamRun
from world.quests.queries.objectives import goals_of
from world.quests.queries.records import ACTIVE, Record, record_of


class Step(NamedTuple):
    """An objective that a player's deed may count toward."""

    record: Record
    quest: Quest
    objective: Objective

    @property
    def is_repeat(self) -> bool:
        run = self.record.run_of(self.quest)
        return bool(run and run.completions)

    @property
    def tally(self) -> int:
        run = self.record.run_of(self.quest)
        return run.tally.get(str(self.objective.target_id), 0) if run else 0


def count_target(lock: Lock, player: Player, target_id: UUID) -> None:
    for step in steps_of(lock, player, lambda objective: objective.target_id == target_id):
        set_tally(lock, step, step.tally + 1)


def count_deed(lock: Lock, player: Player, deed: Deed) -> bool:
    kind, target_ids, amount, in_repeats = deed
    steps = steps_of(lock, player, lambda objective: objective.kind == kind)
    steps = [step for step in steps if in_repeats or not step.is_repeat]
    goals = goals_of(step.objective for step in steps)
    wanted = [
        step for step in steps if tuple(one.pk for one in goals[step.objective.pk].targets) == target_ids
    ]
    for step in wanted:
        set_tally(lock, step, step.tally + amount)
    return bool(wanted)


def steps_of(lock: Lock, player: Player, fits: Callable[[Objective], bool]) -> list[Step]:
    """All found before any is counted, so that one deed does not also serve the sequel that it opens."""
    quests = [
        quest for quest in _maybe_active(lock.game.pk, player.pk) if any(map(fits, quest.objectives.all()))
    ]
    for quest in quests:
        catch_up(lock, quest)
    if any(quest.assigned or quest.shared for quest in quests):
        record = record_of(player)
    else:
        record = Record(player, {quest.pk: vars(quest)["own_run"] for quest in quests})
    return [
        step
        for quest in quests
        if is_open(lock, quest)
        for step in steps_in(record, quest, was_open=True)
        if fits(step.objective)
    ]


def steps_in(record: Record, quest: Quest, *, was_open: bool = False) -> list[Step]:
    if record.status(quest, was_open=was_open) != ACTIVE:
        return []
    due = record.next_objectives(quest)
    # What is collected or killed beyond the need is kept, in case a GM raises it.
    surplus = [] if quest.ordered else [one for one in quest.objectives.all() if not one.other_kind]
    return [Step(record, quest, objective) for objective in dict.fromkeys([*due, *surplus])]


def catch_up(lock: Lock, quest: Quest) -> None:
    """So that a late tick neither allows nor refuses anything."""
    if quest.phase and quest.phase.due_at and quest.phase.due_at <= lock.now:
        phases.catch_up(lock)
        quest.refresh_from_db(fields=["phase", "state", "calendar_at", "due_at"])
    settle_if_due(lock, quest)


def begin(lock: Lock, record: Record, quest: Quest, event_kind: str) -> QuestRun | TeamRun:
    """Starts the quest, or starts it again."""
    player, run = record.player, record.run_of(quest)
    facts: dict[str, Any] = {"requires": required} if run is None and (required := quest.required_ids) else {}
    if record.shares(quest):
        facts["recipients"] = _team_of(player)
        run = run or record.team_runs.setdefault(quest.pk, TeamRun(team_id=player.team_id, quest=quest))
    else:
        run = run or record.runs.setdefault(quest.pk, QuestRun(player=player, quest=quest))
    run.active, run.tally = True, {}
    run.save()
    if facts and player.team_id:
        facts["team"] = player.team_id
    lock.emit(event_kind, quest, player=player, **facts)
    return run


def set_tally(lock: Lock, step: Step, tally: int) -> None:
    record, quest, objective = step
    run = record.run_of(quest) or begin(lock, record, quest, "progress.begun")
    if not run.active:
        return
    run.tally[str(objective.target_id)] = tally
    if objective.other_kind or record.shares(quest):
        team = _team_of(record.player) if record.shares(quest) else None
        lock.emit("progress.counted", quest, player=record.player, recipients=team, objective=objective.kind)
    if is_done(quest, run):
        finish(lock, quest, run, record.player)
    else:
        run.save()


def _team_of(player: Player) -> Recipients:
    return Recipients.of_teams([str(player.team_id)])


@compiled
def _maybe_active(game_id: int, player_id: UUID) -> QuerySet[Quest]:
    """With the player's own run, so that a game of plain quests needs no further query."""
    quests: Any = Quest.objects.filter(game_id=game_id).annotate(
        own_run=FilteredRelation("runs", condition=Q(runs__player_id=player_id))
    )
    quests = quests.filter(Q(own_run__active=True) | Q(assigned=True) | Q(shared=True))
    return quests.select_related("own_run", "phase").prefetch_related("objectives")
