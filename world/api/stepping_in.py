from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.actions import stepping_in
from world.api.auth import GmRequest
from world.api.errors import named_in_body
from world.api.schemas import DONE, Body, Done, Page, Paging, Text
from world.models import BagEntry, Item, Player

gm_router = Router(tags=["Players"])


class Grant(Body):
    item_id: UUID


class NewMessage(Body):
    text: Text
    player_id: UUID | None = None


class EntryOut(TypedDict):
    id: UUID
    slot: int | None
    name: str


def show_entry(entry: BagEntry) -> EntryOut:
    return {"id": entry.pk, "slot": entry.slot, "name": entry.item.name}


@gm_router.get("players/{uuid:player_id}/inventory", response=Page[EntryOut])
def list_bag(request: GmRequest, player_id: UUID, paging: Query[Paging]) -> Page[EntryOut]:
    bag = request.auth.game.players.get(pk=player_id).bag
    return paging.page(bag.select_related("item").order_by("slot"), show_entry)


@gm_router.post("players/{uuid:player_id}/inventory", response={201: EntryOut})
def grant_item(request: GmRequest, player_id: UUID, body: Grant) -> Status[EntryOut]:
    game = request.auth.game
    player, item = game.players.get(pk=player_id), named_in_body(Item, game, "item_id", pk=body.item_id)
    return Status(201, show_entry(stepping_in.grant_item(player=player, item=item, by=request.auth.name)))


@gm_router.delete("players/{uuid:player_id}/inventory/{uuid:entry_id}", response={204: None})
def take_item(request: GmRequest, player_id: UUID, entry_id: UUID) -> Status[None]:
    player = request.auth.game.players.get(pk=player_id)
    stepping_in.take_item(player=player, entry_id=entry_id, by=request.auth.name)
    return Status(204, None)


@gm_router.post("messages", response={201: Done})
def send_message(request: GmRequest, body: NewMessage) -> Status[Done]:
    """To one player or, with no `playerId`, to all."""
    game = request.auth.game
    player = named_in_body(Player, game, "player_id", pk=body.player_id) if body.player_id else None
    stepping_in.send_message(game=game, text=body.text, player=player, by=request.auth.name)
    return Status(201, DONE)
