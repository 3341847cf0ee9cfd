"""Where a player stands in each quest. Actions and the PDA judge by the same record."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import QuerySet

from world.db.compiled import compiled
from world.models import Player
from world.quests.models import Objective, Quest, QuestRun, TeamRun

AVAILABLE, ACTIVE, COMPLETED = "available", "active", "completed"


@dataclass
class Record:
    player: Player
    # Both by quest. Members of a team share `team_runs`.
    runs: dict[UUID, QuestRun] = field(default_factory=dict)
    team_runs: dict[UUID, TeamRun] = field(default_factory=dict)

    def shares(self, quest: Quest) -> bool:
        return quest.shared and self.player.team_id is not None

    def run_of(self, quest: Quest) -> QuestRun | TeamRun | None:
        return self.team_runs.get(quest.pk) if self.shares(quest) else self.runs.get(quest.pk)

    def times_paid(self, quest: Quest) -> int:
        return self.runs[quest.pk].completions if quest.pk in self.runs else 0

    def has_finished(self, quest_id: UUID) -> bool:
        """What their team did before they joined counts, or they could never follow its story."""
        return any(run and run.completions for run in (self.runs.get(quest_id), self.team_runs.get(quest_id)))

    def status(self, quest: Quest, *, was_open: bool = False) -> str | None:
        """None for a quest that they must not know of. `was_open` is for a deed that is sent late."""
        if not quest.is_for(self.player.team_id):
            return None
        if quest.state != Quest.State.OPEN and not was_open:
            return COMPLETED if self.has_finished(quest.pk) else None
        if run := self.run_of(quest):
            return ACTIVE if run.active else COMPLETED
        if not all(map(self.has_finished, quest.required_ids)):
            return None
        return ACTIVE if quest.assigned else AVAILABLE

    def can_play(self, quest: Quest) -> bool:
        return self.status(quest) in (AVAILABLE, ACTIVE)

    def progress(self, quest: Quest, objective: Objective) -> int:
        run = self.run_of(quest)
        return min(run.tally.get(str(objective.target_id), 0), objective.needed) if run else 0

    def unfinished(self, quest: Quest) -> list[Objective]:
        return [one for one in quest.objectives.all() if self.progress(quest, one) < one.needed]

    def next_objectives(self, quest: Quest) -> list[Objective]:
        """Those that they can work on now, if the quest is active."""
        return self.unfinished(quest)[: 1 if quest.ordered else None]


def read_records(players: Collection[Player]) -> dict[UUID, Record]:
    """One query, and a second if any of them has a team."""
    by_team: dict[UUID | None, dict[UUID, TeamRun]] = defaultdict(dict)
    team_ids = {player.team_id for player in players if player.team_id}
    for team_run in _team_runs(list(team_ids)) if team_ids else ():
        by_team[team_run.team_id][team_run.quest_id] = team_run
    records = {player.pk: Record(player, team_runs=by_team[player.team_id]) for player in players}
    for run in _runs(list(records)):
        records[run.player_id].runs[run.quest_id] = run
    return records


def record_of(player: Player) -> Record:
    return read_records([player])[player.pk]


@compiled
def _team_runs(team_ids: list[UUID]) -> QuerySet[TeamRun]:
    return TeamRun.objects.filter(team__pk__in=team_ids)


@compiled
def _runs(player_ids: list[UUID]) -> QuerySet[QuestRun]:
    return QuestRun.objects.filter(player__pk__in=player_ids)
