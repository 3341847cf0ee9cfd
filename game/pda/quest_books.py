"""The quests as one player sees them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NotRequired
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_noop
from typing_extensions import TypedDict

from world.db.compiled import compiled
from world.models import Objective, Player, Quest, QuestRun

RESPAWNING_MESSAGE = gettext_noop("Artifact respawning, check back later")


class ObjectiveState(TypedDict):
    kind: str
    name: str
    count: int
    progress: int
    # The rest is there only where it applies. A timed visit has `count` and `progress` in these seconds.
    seconds: NotRequired[int]
    # In an ordered quest: an earlier objective comes first.
    locked: NotRequired[bool]
    # Where to go, while a visit is to be made.
    latitude: NotRequired[float]
    longitude: NotRequired[float]


class QuestState(TypedDict):
    id: str
    title: str
    description: str
    status: str
    message: str
    objectives: list[ObjectiveState]
    repeatable: bool
    completions: int
    rewardXp: int
    rewardItem: str | None
    rewardWaiting: bool
    # The rest is there only where it applies.
    ordered: NotRequired[bool]
    assigned: NotRequired[bool]
    # The progress is that of the player's team.
    shared: NotRequired[bool]
    closesAt: NotRequired[str]
    placesLeft: NotRequired[int]
    # For a marshal to scan, while there is something to confirm.
    badge: NotRequired[str]


@dataclass
class QuestBook:
    player: Player
    # The quests whose reward waits for a free slot.
    unpaid: set[UUID | None] = field(default_factory=set)
    runs: dict[UUID, QuestRun] = field(default_factory=dict)

    def needed_targets(self, quests: list[Quest]) -> frozenset[UUID]:
        return frozenset(
            objective.target_id
            for quest in quests
            if self._status(quest) == "active"
            for objective in self._unfinished(quest)
        )

    def describe(self, quests: list[Quest], respawning: frozenset[UUID]) -> list[QuestState]:
        return [self._describe_quest(quest, respawning) for quest in quests]

    def _status(self, quest: Quest) -> str:
        run = self.runs.get(quest.pk)
        return "available" if run is None else "active" if run.active else "completed"

    def _progress(self, objective: Objective) -> int:
        run = self.runs.get(objective.quest_id)
        if run is None:
            return 0
        return (
            min(run.tally.get(str(objective.target_id), 0), objective.count)
            if run.active
            else objective.count
        )

    def _unfinished(self, quest: Quest) -> list[Objective]:
        return [goal for goal in quest.objectives.all() if self._progress(goal) < goal.count]

    def _describe_quest(self, quest: Quest, respawning: frozenset[UUID]) -> QuestState:
        needed = {objective.target_id for objective in self._unfinished(quest)}
        return {
            "id": str(quest.pk),
            "title": quest.title,
            "description": quest.description,
            "status": self._status(quest),
            "message": RESPAWNING_MESSAGE if needed and needed <= respawning else "",
            "objectives": [
                {
                    "kind": goal.kind,
                    "name": goal.target.name,
                    "count": goal.count,
                    "progress": self._progress(goal),
                }
                for goal in quest.objectives.all()
            ],
            "repeatable": quest.repeatable,
            "completions": self.runs[quest.pk].completions if quest.pk in self.runs else 0,
            "rewardXp": quest.reward_xp,
            "rewardItem": quest.reward_item.name if quest.reward_item else None,
            "rewardWaiting": quest.pk in self.unpaid,
        }


def read_books(players: Collection[Player]) -> dict[UUID, QuestBook]:
    books = {player.pk: QuestBook(player) for player in players}
    for run in _runs(list(books)):
        books[run.player_id].runs[run.quest_id] = run
    return books


def read_quests(game_id: int) -> list[Quest]:
    quests = Quest.objects.filter(game_id=game_id).select_related("reward_item")
    return list(quests.prefetch_related("objectives__item", "objectives__foe"))


@compiled
def _runs(player_ids: list[UUID]) -> QuerySet[QuestRun]:
    return QuestRun.objects.filter(player__pk__in=player_ids)
