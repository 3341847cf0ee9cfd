from typing import Annotated, Literal
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from pydantic import Field
from typing_extensions import TypedDict

from world.access.roles import RUN, needs
from world.actions import quests
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import named_in_body
from world.api.optional_body import only_json_objects
from world.api.schemas import DONE, Body, Done, Flag, LateBody, Page, Paging, Text, Whole
from world.engine.refusals import AccessEnded, Code, Refusal
from world.engine.standings import standings
from world.models import Foe, Game, Item, Quest
from world.models.quests import OBJECTIVE_COUNT

gm_router = Router(tags=["Quests"])
player_router = Router(tags=["Playing"])

JUST_NOW = LateBody()


class NewObjective(Body):
    kind: Literal["collect", "kill"]
    target_id: UUID | Whole = Field(description="A collectible item may also be named by its number.")
    count: Annotated[int, Field(strict=True, ge=OBJECTIVE_COUNT[0], le=OBJECTIVE_COUNT[1])]

    def goal(self, game: Game) -> quests.Goal:
        if isinstance(self.target_id, int) and self.kind == "collect":
            return quests.Goal(named_in_body(Item, game, "objectives", number=self.target_id), self.count)
        if self.kind == "kill":
            return quests.Goal(named_in_body(Foe, game, "objectives", pk=self.target_id), self.count)
        return quests.Goal(named_in_body(Item, game, "objectives", pk=self.target_id), self.count)


class NewQuest(Body):
    title: Text
    description: Text = ""
    objectives: Annotated[list[NewObjective], Field(max_length=50)]
    reward_xp: Whole = 0
    reward_item_id: UUID | None = None
    repeatable: Flag = False


class ObjectiveOut(TypedDict):
    kind: str
    targetId: UUID
    count: int


class QuestOut(TypedDict):
    id: UUID
    title: str
    description: str
    objectives: list[ObjectiveOut]
    rewardXp: int
    rewardItemId: UUID | None
    repeatable: bool


def show_quest(quest: Quest) -> QuestOut:
    return {
        "id": quest.pk,
        "title": quest.title,
        "description": quest.description,
        "objectives": [
            {"kind": goal.kind, "targetId": goal.target_id, "count": goal.count}
            for goal in quest.objectives.all()
        ],
        "rewardXp": quest.reward_xp,
        "rewardItemId": quest.reward_item_id,
        "repeatable": quest.repeatable,
    }


@gm_router.post("quests", response={201: QuestOut})
def create_quest(request: GmRequest, body: NewQuest) -> Status[QuestOut]:
    game = request.auth.game
    reward = body.reward_item_id and named_in_body(Item, game, "reward_item_id", pk=body.reward_item_id)
    quest = quests.save_quest(
        quest=Quest(game=game),
        goals=[objective.goal(game) for objective in body.objectives],
        title=body.title,
        description=body.description,
        reward_xp=body.reward_xp,
        reward_item=reward,
        repeatable=body.repeatable,
        by=request.auth.name,
    )
    return Status(201, show_quest(quest))


@gm_router.get("quests", response=Page[QuestOut])
@needs(RUN)
def list_quests(request: GmRequest, paging: Query[Paging]) -> Page[QuestOut]:
    return paging.page(request.auth.game.quests.prefetch_related("objectives"), show_quest)


@player_router.post("quests/{quest_id}/accept", response=Done)
@only_json_objects
def accept_quest(request: PlayerRequest, quest_id: UUID, body: LateBody = JUST_NOW) -> Done:
    quest = Quest.objects.get(pk=quest_id, game_id=request.auth.game_id)
    quests.accept_quest(player=request.auth, quest=quest, age=body.age or None)
    return DONE


class ResultOut(TypedDict):
    rank: int
    score: int
    playerCount: int
    provisional: bool


@player_router.get("result", response=ResultOut)
def get_result(request: PlayerRequest) -> ResultOut:
    """The player's own line of the scoreboard, once the game is over."""
    game = Game.objects.get(pk=request.auth.game_id)
    if not game.over_since(timezone.now()):
        raise Refusal(Code.NOT_AVAILABLE, _("The game is not over yet."))
    everyone = standings(game)
    for one in everyone:
        if one.player_id == request.auth.pk:
            return {
                "rank": one.rank,
                "score": one.score,
                "playerCount": len(everyone),
                "provisional": game.is_provisional(timezone.now()),
            }
    raise AccessEnded
