from typing import Annotated
from uuid import UUID

from django.http import HttpResponse
from django.utils.cache import add_never_cache_headers
from ninja import Query, Router, Status
from pydantic import Field
from typing_extensions import TypedDict

from world.access import links
from world.access.links import public_url
from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.badges import BadgeOut
from world.api.errors import resolve_ids
from world.api.schemas import Body, Flag, Page, Paging, Text, omitted
from world.models import Player, Team
from world.players import actions
from world.players.queries import details_of
from world.sessions import player_badges

gm_router = Router(tags=["Players"])
player_router = Router(tags=["Playing"])

Details = Annotated[
    dict[Text, Text | None],
    Field(description="Texts by `realName`, `phone`, `emergencyContact`, `medical` or any heading."),
]


class NewPlayer(Body):
    name: Text
    leader: Flag = omitted()
    medic: Flag = False
    team_id: UUID | None = None
    details: Details = omitted()


class PlayerChange(Body):
    name: Text = omitted()
    leader: Flag = omitted()
    medic: Flag = omitted()
    team_id: UUID | None = None
    details: Details = omitted()


class PlayerOut(TypedDict):
    id: UUID
    name: str
    leader: bool
    xp: int
    money: int
    medic: bool
    teamId: UUID | None


class DetailedPlayer(PlayerOut):
    details: dict[str, str]


class InvitedPlayer(PlayerOut):
    token: str
    joinUrl: str


def show_player(player: Player) -> PlayerOut:
    return {
        "id": player.pk,
        "name": player.name,
        "leader": player.leader,
        "xp": player.xp,
        "money": player.money,
        "medic": player.medic,
        "teamId": player.team_id,
    }


def show_with_details(player: Player) -> DetailedPlayer:
    return {**show_player(player), "details": details_of(player)}


@gm_router.post("players", response={201: InvitedPlayer})
@needs(RUN)
def create_player(request: GmRequest, body: NewPlayer) -> Status[InvitedPlayer]:
    """The answer may be stored for a repeat, so it leaves out the `details`."""
    values = resolve_ids(body.given(), request.auth.game, team=Team)
    player = actions.create_player(game=request.auth.game, **values, by=request.auth.name)
    link = public_url(request, player.join_path or "")
    return Status(201, {**show_player(player), "token": player.token, "joinUrl": link})


@gm_router.get("players", response=Page[DetailedPlayer])
@needs(RUN)
def list_players(request: GmRequest, response: HttpResponse, paging: Query[Paging]) -> Page[DetailedPlayer]:
    add_never_cache_headers(response)
    rows = request.auth.game.players.select_related("details").order_by("name", "pk")
    return paging.page(rows, show_with_details)


@gm_router.get("players/{uuid:player_id}", response=DetailedPlayer)
@needs(RUN)
def get_player(request: GmRequest, response: HttpResponse, player_id: UUID) -> DetailedPlayer:
    add_never_cache_headers(response)
    return show_with_details(request.auth.game.players.select_related("details").get(pk=player_id))


@gm_router.patch("players/{uuid:player_id}", response=DetailedPlayer)
@needs(RUN)
def change_player(request: GmRequest, player_id: UUID, body: PlayerChange) -> DetailedPlayer:
    """A null `teamId` takes them out of their team. Points stay with the team that they were won for."""
    player = request.auth.game.players.get(pk=player_id)
    values = resolve_ids(body.given(), request.auth.game, team=Team)
    return show_with_details(actions.update_player(player=player, by=request.auth.name, **values))


@player_router.get("badge", response=BadgeOut)
def get_badge(request: PlayerRequest) -> BadgeOut:
    """What the player shows to a marshal: the text, and its QR code as a data URI. It signs nobody in."""
    text = links.public_url(request, player_badges.badge_path(request.auth))
    return {"text": text, "qr": links.qr_code(text)}
