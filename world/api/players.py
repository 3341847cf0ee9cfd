from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.links import public_url
from world.access.roles import RUN, needs
from world.actions import inventory, messages, players
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import resolve_ids
from world.api.schemas import DONE, Body, Done, LateBody, Page, Paging, Text, omitted
from world.models import Message, MessageRead, Player, Team
from world.models.messages import GmMessage

gm_router = Router(tags=["Players"])
player_router = Router(tags=["Playing"])

JUST_NOW = LateBody()


class NewPlayer(Body):
    name: Text
    team_id: UUID | None = None


class PlayerChange(Body):
    name: Text = omitted()
    team_id: UUID | None = None


class PlayerOut(TypedDict):
    id: UUID
    name: str
    xp: int
    money: int
    teamId: UUID | None


class InvitedPlayer(PlayerOut):
    token: str
    joinUrl: str


class InboxMessage(GmMessage):
    read: bool
    # Sent before they first opened their PDA, so it does not pop up.
    early: bool


def show_player(player: Player) -> PlayerOut:
    return {
        "id": player.pk,
        "name": player.name,
        "xp": player.xp,
        "money": player.money,
        "teamId": player.team_id,
    }


@gm_router.post("players", response={201: InvitedPlayer})
@needs(RUN)
def create_player(request: GmRequest, body: NewPlayer) -> Status[InvitedPlayer]:
    values = resolve_ids(body.given(), request.auth.game, team=Team)
    player = players.create_player(game=request.auth.game, **values, by=request.auth.name)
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
    return show_player(players.update_player(player=player, by=request.auth.name, **values))


@player_router.post("inventory/{slot}/discard", response=Done)
def discard(request: PlayerRequest, slot: int, entry: UUID | None = None) -> Done:
    """`entry`, the id of what is in the slot, makes the request safe to repeat."""
    inventory.discard(player=request.auth, slot=slot, entry_id=entry)
    return DONE


@player_router.get("messages", response=Page[InboxMessage])
def list_messages(request: PlayerRequest, paging: Query[Paging]) -> Page[InboxMessage]:
    """Newest first."""
    opened_at = messages.open_pda(player=request.auth)
    read = set(MessageRead.objects.filter(player=request.auth).values_list("message_id", flat=True))

    def show(message: Message) -> InboxMessage:
        return {**message.describe(), "read": message.pk in read, "early": message.at < opened_at}

    return paging.page(Message.for_player(request.auth), show)


@player_router.post("messages/{message_id}/read", response=Done)
def confirm_message(request: PlayerRequest, message_id: int, body: LateBody = JUST_NOW) -> Done:
    """Safe to repeat. It also works in a pause and after the end."""
    messages.confirm_message(player=request.auth, message_id=message_id, age=body.age)
    return DONE
