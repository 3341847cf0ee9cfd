from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.actions import gm_overrides, messages
from world.api.auth import GmRequest
from world.api.errors import named_in_body
from world.api.schemas import Body, Done, Flag, Page, Paging, TeamIds, Text
from world.models import BagEntry, Item, Message, Player
from world.models.messages import GmMessage

gm_router = Router(tags=["Players"])


class Grant(Body):
    item_id: UUID


class NewMessage(Body):
    text: Text
    player_id: UUID | None = None
    team_ids: TeamIds = []
    urgent: Flag = False


class Sent(Done):
    id: int


class SentMessage(GmMessage):
    # The player's name or the teams' names; null for all.
    to: str | None
    teamIds: list[str]
    readCount: int
    unreadCount: int


class Addressee(TypedDict):
    id: UUID
    name: str


class Receipts(SentMessage):
    unread: list[Addressee]


class EntryOut(TypedDict):
    id: UUID
    slot: int | None
    name: str


def show_entry(entry: BagEntry) -> EntryOut:
    return {"id": entry.pk, "slot": entry.slot, "name": entry.item.name}


@gm_router.get("players/{uuid:player_id}/inventory", response=Page[EntryOut])
@needs(LOOK)
def list_bag(request: GmRequest, player_id: UUID, paging: Query[Paging]) -> Page[EntryOut]:
    bag = request.auth.game.players.get(pk=player_id).bag
    return paging.page(bag.select_related("item").order_by("slot"), show_entry)


@gm_router.post("players/{uuid:player_id}/inventory", response={201: EntryOut})
@needs(RUN)
def grant_item(request: GmRequest, player_id: UUID, body: Grant) -> Status[EntryOut]:
    game = request.auth.game
    player, item = game.players.get(pk=player_id), named_in_body(Item, game, "item_id", pk=body.item_id)
    return Status(201, show_entry(gm_overrides.grant_item(player=player, item=item, by=request.auth.name)))


@gm_router.delete("players/{uuid:player_id}/inventory/{uuid:entry_id}", response={204: None})
@needs(RUN)
def take_item(request: GmRequest, player_id: UUID, entry_id: UUID) -> Status[None]:
    player = request.auth.game.players.get(pk=player_id)
    gm_overrides.take_item(player=player, entry_id=entry_id, by=request.auth.name)
    return Status(204, None)


@gm_router.post("messages", response={201: Sent})
@needs(RUN)
def send_message(request: GmRequest, body: NewMessage) -> Status[Sent]:
    """To one player, to the members of `teamIds` or, with neither, to all."""
    game = request.auth.game
    player = named_in_body(Player, game, "player_id", pk=body.player_id) if body.player_id else None
    message = messages.send_message(
        game=game,
        text=body.text,
        player=player,
        team_ids=body.team_ids,
        urgent=body.urgent,
        by=request.auth.name,
    )
    return Status(201, Sent(ok=True, id=message.pk))


def show_sent(message: Message) -> SentMessage:
    return {
        **message.describe(),
        "to": message.addressee(),
        "teamIds": message.team_ids,
        "readCount": message.reads.count(),
        "unreadCount": message.unread_by().count(),
    }


@gm_router.get("messages", response=Page[SentMessage])
@needs(LOOK)
def list_sent_messages(request: GmRequest, paging: Query[Paging]) -> Page[SentMessage]:
    """Newest first."""
    sent = Message.objects.filter(game=request.auth.game).select_related("player")
    return paging.page(sent.order_by("-pk"), show_sent)


@gm_router.get("messages/{message_id}", response=Receipts)
@needs(LOOK)
def get_receipts(request: GmRequest, message_id: int) -> Receipts:
    message = Message.objects.get(game=request.auth.game, pk=message_id)
    unread = message.unread_by().order_by("name", "pk").values_list("pk", "name")
    return {**show_sent(message), "unread": [{"id": pk, "name": name} for pk, name in unread]}
