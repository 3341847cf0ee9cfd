"""The quests as one player sees them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NotRequired, cast
from uuid import UUID

from django.utils.translation import gettext_noop
from typing_extensions import TypedDict

from world.models import Player
from world.quests.models import Objective, Quest
from world.quests.queries.objectives import CORE_TARGETS, Goal, goals_of
from world.quests.queries.records import ACTIVE, COMPLETED, Record, read_records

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
    rewardMoney: NotRequired[int]
    rewardPoints: NotRequired[int]
    ordered: NotRequired[bool]
    assigned: NotRequired[bool]
    # The progress is that of the player's team.
    shared: NotRequired[bool]
    closesAt: NotRequired[str]
    placesLeft: NotRequired[int]


@dataclass
class QuestBook(Record):
    # The quests whose reward waits for a free slot.
    unpaid: set[UUID | None] = field(default_factory=set)

    def needed_targets(self, quests: list[Quest]) -> frozenset[UUID]:
        active = (quest for quest in quests if self.status(quest) == ACTIVE)
        goals = (_goal(objective) for quest in active for objective in self.next_objectives(quest))
        return frozenset(target.pk for goal in goals for target in goal.targets)

    def describe(self, quests: list[Quest], respawning: frozenset[UUID]) -> list[QuestState]:
        return [
            self._describe_quest(quest, status, respawning)
            for quest in quests
            if (status := self.status(quest))
        ]

    def _describe_quest(self, quest: Quest, status: str, respawning: frozenset[UUID]) -> QuestState:
        due = [] if status == COMPLETED else self.next_objectives(quest)
        needed = {objective.target_id for objective in due}
        is_open, pays = quest.state == Quest.State.OPEN, self._pays(quest, status)
        state: QuestState = {
            "id": str(quest.pk),
            "title": quest.title,
            "description": quest.description,
            "status": status,
            "message": RESPAWNING_MESSAGE if needed and needed <= respawning else "",
            "objectives": [
                self._describe_objective(quest, status, one, due) for one in quest.objectives.all()
            ],
            "repeatable": quest.repeatable and is_open,
            "completions": self.times_paid(quest),
            "rewardXp": quest.reward_xp if pays else 0,
            "rewardItem": quest.reward_item.name if quest.reward_item and pays else None,
            "rewardWaiting": quest.pk in self.unpaid,
        }
        if quest.reward_money and pays:
            state["rewardMoney"] = quest.reward_money
        if quest.reward_points and self.player.team_id:
            state["rewardPoints"] = quest.reward_points
        if quest.ordered:
            state["ordered"] = True
        if quest.assigned:
            state["assigned"] = True
        if self.shares(quest):
            state["shared"] = True
        if is_open and quest.closes_at:
            state["closesAt"] = quest.closes_at.isoformat().replace("+00:00", "Z")
        if is_open and quest.places_left:
            state["placesLeft"] = quest.places_left
        return state

    def _pays(self, quest: Quest, status: str) -> bool:
        """Not for one who was paid in another team, or who joined this one after it had finished."""
        if quest.repeatable or not self.shares(quest):
            return True
        return bool(self.times_paid(quest)) == (status == COMPLETED)

    def _describe_objective(
        self, quest: Quest, status: str, objective: Objective, due: list[Objective]
    ) -> ObjectiveState:
        progress = objective.needed if status == COMPLETED else self.progress(quest, objective)
        state: ObjectiveState = {
            "kind": objective.kind,
            "name": _goal(objective).name_for(self.player.team_id),
            "count": objective.needed,
            "progress": progress,
        }
        if objective.seconds:
            state["seconds"] = objective.seconds
        if objective not in due:
            if progress < objective.needed:
                state["locked"] = True
        elif objective.area:
            state["latitude"], state["longitude"] = objective.area.middle
        return state


def read_books(players: Collection[Player]) -> dict[UUID, QuestBook]:
    return {pk: QuestBook(one.player, one.runs, one.team_runs) for pk, one in read_records(players).items()}


def read_quests(game_id: int) -> list[Quest]:
    found = Quest.objects.filter(game_id=game_id).select_related("reward_item")
    quests = list(found.prefetch_related(*CORE_TARGETS, "prerequisites"))
    objectives = [objective for quest in quests for objective in quest.objectives.all()]
    goals = goals_of(objectives)
    for objective in objectives:
        vars(objective)["goal"] = goals[objective.pk]
    return quests


def _goal(objective: Objective) -> Goal:
    """Put there by `read_quests`, since the feed makes no query."""
    return cast(Goal, vars(objective)["goal"])
