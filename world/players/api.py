from uuid import UUID

from ninja import Query, Router, Status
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
from world.sessions import player_badges

gm_router = Router(tags=["Players"])
player_router = Router(tags=["Playing"])


class NewPlayer(Body):
    name: Text
    leader: Flag = omitted()
    medic: Flag = False
    team_id: UUID | None = None


class PlayerChange(Body):
    name: Text = omitted()
    leader: Flag = omitted()
    medic: Flag = omitted()
    team_id: UUID | None = None


class PlayerOut(TypedDict):
    id: UUID
    name: str
    leader: bool
    xp: int
    money: int
    medic: bool
    teamId: UUID | None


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


@gm_router.post("players", response={201: InvitedPlayer})
@needs(RUN)
def create_player(request: GmRequest, body: NewPlayer) -> Status[InvitedPlayer]:
    values = resolve_ids(body.given(), request.auth.game, team=Team)
    player = actions.create_player(game=request.auth.game, **values, by=request.auth.name)
    link = public_url(request, player.join_path or "")
    return Status(201, {**show_player(player), "token": player.token, "joinUrl": link})


@gm_router.get("players", response=Page[PlayerOut])
@needs(RUN)
def list_players(request: GmRequest, paging: Query[Paging]) -> Page[PlayerOut]:
    rows = request.auth.game.players.order_by("name", "pk")
    return paging.page(rows, show_player)


@gm_router.patch("players/{uuid:player_id}", response=PlayerOut)
@needs(RUN)
def change_player(request: GmRequest, player_id: UUID, body: PlayerChange) -> PlayerOut:
    """A null `teamId` takes them out of their team. Points stay with the team that they were won for."""
    player = request.auth.game.players.get(pk=player_id)
    values = resolve_ids(body.given(), request.auth.game, team=Team)
    return show_player(actions.update_player(player=player, by=request.auth.name, **values))


@player_router.get("badge", response=BadgeOut)
def get_badge(request: PlayerRequest) -> BadgeOut:
    """What the player shows to a marshal: the text, and its QR code as a data URI. It signs nobody in."""
    text = links.public_url(request, player_badges.badge_path(request.auth))
    return {"text": text, "qr": links.qr_code(text)}
