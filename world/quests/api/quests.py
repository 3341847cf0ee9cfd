from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.optional_body import only_json_objects
from world.api.schemas import DONE, Done, LateBody, Page, Paging
from world.engine.flaws import find_flaws
from world.engine.refusals import AccessEnded, Code, Refusal
from world.models import Game
from world.quests.actions import quests
from world.quests.api.bodies import NewQuest, QuestChanges, QuestOut, show_quest
from world.quests.models import Quest
from world.quests.queries.objectives import CORE_TARGETS
from world.scores.queries import standings

gm_router = Router(tags=["Quests"])
player_router = Router(tags=["Playing"])

JUST_NOW = LateBody()


@gm_router.post("quests", response={201: QuestOut})
def create_quest(request: GmRequest, body: NewQuest) -> Status[QuestOut]:
    game = request.auth.game
    quest = quests.save_quest(quest=Quest(game=game), by=request.auth.name, **body.values(game))
    return Status(201, show_quest(quest, find_flaws(game)))


@gm_router.get("quests", response=Page[QuestOut])
@needs(RUN)
def list_quests(request: GmRequest, paging: Query[Paging]) -> Page[QuestOut]:
    game = request.auth.game
    found, flaws = game.quests.prefetch_related(*CORE_TARGETS, "prerequisites"), find_flaws(game)
    return paging.page(found, lambda quest: show_quest(quest, flaws))


@gm_router.patch("quests/{uuid:quest_id}", response=QuestOut)
def update_quest(request: GmRequest, quest_id: UUID, body: QuestChanges) -> QuestOut:
    """Players keep their progress in the objectives that stay."""
    game = request.auth.game
    quest = game.quests.get(pk=quest_id)
    quest = quests.save_quest(quest=quest, by=request.auth.name, **body.values(game))
    return show_quest(quest, find_flaws(game))


@gm_router.delete("quests/{uuid:quest_id}", response={204: None})
def delete_quest(request: GmRequest, quest_id: UUID) -> Status[None]:
    quests.delete_quest(quest=request.auth.game.quests.get(pk=quest_id), by=request.auth.name)
    return Status(204, None)


@player_router.post("quests/{quest_id}/accept", response=Done)
@only_json_objects
def accept_quest(request: PlayerRequest, quest_id: UUID, body: LateBody = JUST_NOW) -> Done:
    quest = quests.known_quest(request.auth, quest_id, body.age or None)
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
