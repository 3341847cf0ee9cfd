"""How a marshal confirms that a player has done something."""

from typing import Annotated
from uuid import UUID

from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from world.access.roles import RUN, needs
from world.api.auth import GmRequest
from world.api.badges import ShownBadge
from world.api.optional_body import only_json_objects
from world.api.schemas import Body
from world.models import Player
from world.quests.actions import quests
from world.quests.models import Quest
from world.quests.queries.records import record_of

gm_router = Router(tags=["Quests"])


class Confirmable(TypedDict):
    questId: UUID
    title: str
    objective: int
    text: str
    count: int
    progress: int


class Named(TypedDict):
    id: UUID
    name: str
    teamId: UUID | None


class ToConfirm(TypedDict):
    player: Named
    confirmable: list[Confirmable]


class Confirmation(Body):
    objective: Annotated[int, Field(strict=True, ge=0)] | None = Field(
        default=None, description="Its place in the quest, from 0. Left out: the first that waits."
    )


THE_FIRST = Confirmation()


def show_confirmable(player: Player) -> ToConfirm:
    record = record_of(player)
    found = Quest.objects.filter(game_id=player.game_id).prefetch_related("objectives", "prerequisites")
    return {
        "player": {"id": player.pk, "name": player.name, "teamId": player.team_id},
        "confirmable": [
            {
                "questId": quest.pk,
                "title": quest.title,
                "objective": place,
                "text": step.objective.text,
                "count": step.objective.count,
                "progress": step.tally,
            }
            for quest in found
            for place, step in quests.confirmable(record, quest).items()
        ],
    }


@gm_router.post("badges/identify", response=ToConfirm)
@needs(RUN)
def identify_player(request: GmRequest, body: ShownBadge) -> ToConfirm:
    """Whose PDA or card this is, and what can be confirmed for them. It changes nothing."""
    return show_confirmable(body.identify(request.auth.game))


@gm_router.get("players/{uuid:player_id}/quests", response=ToConfirm)
@needs(RUN)
def list_confirmable(request: GmRequest, player_id: UUID) -> ToConfirm:
    """What can be confirmed for the player now."""
    return show_confirmable(request.auth.game.players.get(pk=player_id))


@gm_router.post("players/{uuid:player_id}/quests/{uuid:quest_id}/confirm", response=ToConfirm)
@needs(RUN)
@only_json_objects
def confirm_objective(
    request: GmRequest, player_id: UUID, quest_id: UUID, body: Confirmation = THE_FIRST
) -> ToConfirm:
    """Answers with what is left to confirm."""
    game = request.auth.game
    player, quest = game.players.get(pk=player_id), game.quests.get(pk=quest_id)
    quests.confirm_objective(player=player, quest=quest, objective=body.objective, by=request.auth.name)
    return show_confirmable(player)
