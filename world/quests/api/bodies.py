"""A quest as the API takes and shows it."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, NotRequired
from uuid import UUID

from django.core.exceptions import ValidationError
from pydantic import ConfigDict, Field, model_validator, with_config
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from world.api.errors import named_in_body, resolve_ids
from world.api.schemas import Body, Flag, Moment, TeamIds, Text, Whole, omitted
from world.engine.flaws import Flaw, sentences
from world.models import Game, Item, Phase
from world.quests.actions.editing import problem_with
from world.quests.models import OBJECTIVE_COUNT, Quest
from world.quests.queries.objectives import COLLECT, Goal, goals_of, objective_kinds


def _second_name(kind_name: Any) -> str | None:
    """What a kind calls its second target in the API, such as `traderId`."""
    kind = objective_kinds().get(str(kind_name))
    return to_camel(f"{kind.targets[1]}_id") if kind and len(kind.targets) == 2 else None


class NewObjective(Body):
    kind: Text = Field(description="`collect`, `kill`, `visit`, `confirm`, or a system's, such as `scan`.")
    target_id: UUID | Whole | None = Field(
        None, description="A collectible item may also be named by its number."
    )
    second_target_id: UUID | None = Field(
        None, description="For a kind that has two targets. Also under its own name, such as `traderId`."
    )
    count: Annotated[int, Field(strict=True, ge=OBJECTIVE_COUNT[0], le=OBJECTIVE_COUNT[1])] = 1
    seconds: Whole = Field(0, description="How long a `visit` must last.")
    text: Text = Field("", description="What to do, for `confirm`. Otherwise shown for the target's name.")

    @model_validator(mode="before")
    @classmethod
    def _take_own_name(cls, given: Any) -> Any:
        name = _second_name(given.get("kind")) if isinstance(given, dict) else None
        if name is None or name not in given:
            return given
        if given.get("secondTargetId", given[name]) != given[name]:
            raise ValueError(f"{name} and secondTargetId must be the same")
        return {key: value for key, value in given.items() if key != name} | {"secondTargetId": given[name]}

    def goal(self, game: Game) -> Goal:
        kind = objective_kinds().get(self.kind)
        targets: list[Any] = [self.target_id, self.second_target_id]
        for index, model in enumerate(kind.target_models if kind else ()):
            if (given := targets[index]) is not None:
                column = "number" if kind is COLLECT and isinstance(given, int) else "pk"
                targets[index] = named_in_body(model, game, "objectives", **{column: given})
        goal = Goal(targets[0], self.count, self.kind or "?", self.seconds, self.text, targets[1])
        if problem := problem_with(goal):
            raise ValidationError({"objectives": problem})
        return goal


Objectives = Annotated[list[NewObjective], Field(max_length=50)]


class QuestChanges(Body):
    title: Text = omitted()
    description: Text = omitted()
    objectives: Objectives = omitted()
    reward_xp: Whole = omitted()
    reward_money: Whole = omitted()
    reward_points: Whole = omitted()
    reward_item_id: UUID | None = None
    repeatable: Flag = omitted()
    team_ids: TeamIds = omitted()
    phase_id: UUID | None = None
    opens_at: Moment | None = None
    closes_at: Moment | None = None
    requires: Annotated[list[UUID], Field(max_length=50)] = omitted()
    max_completions: Whole | None = None
    ordered: Flag = omitted()
    assigned: Flag = omitted()
    shared: Flag = omitted()

    def values(self, game: Game) -> dict[str, Any]:
        """The arguments of `save_quest`."""
        values = resolve_ids(self.given(), game, reward_item=Item, phase=Phase)
        if "objectives" in values:
            values["goals"] = [objective.goal(game) for objective in values.pop("objectives")]
        if "requires" in values:
            values["requires"] = [named_in_body(Quest, game, "requires", pk=pk) for pk in self.requires]
        return values


class NewQuest(QuestChanges):
    title: Text
    objectives: Objectives


@with_config(ConfigDict(extra="allow"))
class ObjectiveOut(TypedDict):
    kind: str
    targetId: UUID | None
    count: int
    secondTargetId: NotRequired[UUID]
    seconds: NotRequired[int]
    text: NotRequired[str]


class QuestOut(TypedDict):
    id: UUID
    title: str
    description: str
    objectives: list[ObjectiveOut]
    rewardXp: int
    rewardMoney: int
    rewardPoints: int
    rewardItemId: UUID | None
    repeatable: bool
    teamIds: list[str]
    phaseId: UUID | None
    opensAt: datetime | None
    closesAt: datetime | None
    requires: list[UUID]
    maxCompletions: int | None
    placesLeft: int | None
    ordered: bool
    assigned: bool
    shared: bool
    state: str
    warnings: list[str]


def show_quest(quest: Quest, flaws: Iterable[Flaw] = ()) -> QuestOut:
    return {
        "id": quest.pk,
        "title": quest.title,
        "description": quest.description,
        "objectives": [_show_goal(goal) for goal in goals_of(quest.objectives.all()).values()],
        "rewardXp": quest.reward_xp,
        "rewardMoney": quest.reward_money,
        "rewardPoints": quest.reward_points,
        "rewardItemId": quest.reward_item_id,
        "repeatable": quest.repeatable,
        "teamIds": quest.team_ids,
        "phaseId": quest.phase_id,
        "opensAt": quest.opens_at,
        "closesAt": quest.closes_at,
        "requires": quest.required_ids,
        "maxCompletions": quest.max_completions,
        "placesLeft": quest.places_left,
        "ordered": quest.ordered,
        "assigned": quest.assigned,
        "shared": quest.shared,
        "state": quest.state,
        "warnings": sentences(flaws, quest),
    }


def _show_goal(goal: Goal) -> ObjectiveOut:
    shown: ObjectiveOut = {
        "kind": goal.kind,
        "targetId": goal.target and goal.target.pk,
        "count": goal.needed,
    }
    if name := _second_name(goal.kind):
        both: Any = dict.fromkeys(("secondTargetId", name), goal.second_target.pk)
        shown.update(both)
    if goal.seconds:
        shown["seconds"] = goal.seconds
    if goal.text:
        shown["text"] = goal.text
    return shown
