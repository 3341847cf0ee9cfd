from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import named_in_body
from world.api.schemas import DONE, Body, Done, GearBody, Page, Paging, Whole, omitted
from world.items import actions
from world.items.actions import save_item
from world.models import BagEntry, Item
from world.models.items import Gear

gm_router = Router(tags=["Items"])
player_router = Router(tags=["Playing"])


class ItemChange(GearBody):
    value: Whole = omitted()
    resist_percent: Whole = omitted()
    heals: Whole = omitted()


class ItemOut(Gear):
    id: UUID
    kind: str
    name: str
    rarity: str
    value: int
    resistPercent: int
    heals: int


def show_item(item: Item) -> ItemOut:
    return {
        **item.gear,
        "id": item.pk,
        "kind": item.kind,
        "name": item.name,
        "rarity": item.rarity,
        "value": item.value,
        "resistPercent": item.resist_percent,
        "heals": item.heals,
    }


@gm_router.get("items", response=Page[ItemOut])
@needs(RUN)
def list_items(request: GmRequest, paging: Query[Paging]) -> Page[ItemOut]:
    """Artifact types and collectibles' items."""
    return paging.page(request.auth.game.items.order_by("name", "pk"), show_item)


@gm_router.patch("items/{uuid:item_id}", response=ItemOut)
def change_item(request: GmRequest, item_id: UUID, body: ItemChange) -> ItemOut:
    item = request.auth.game.items.get(pk=item_id)
    return show_item(save_item(item=item, by=request.auth.name, **body.given()))


class Grant(Body):
    item_id: UUID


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
    return Status(201, show_entry(actions.grant_item(player=player, item=item, by=request.auth.name)))


@gm_router.delete("players/{uuid:player_id}/inventory/{uuid:entry_id}", response={204: None})
@needs(RUN)
def take_item(request: GmRequest, player_id: UUID, entry_id: UUID) -> Status[None]:
    player = request.auth.game.players.get(pk=player_id)
    actions.take_item(player=player, entry_id=entry_id, by=request.auth.name)
    return Status(204, None)


@player_router.post("inventory/{slot}/discard", response=Done)
def discard(request: PlayerRequest, slot: int, entry: UUID | None = None) -> Done:
    """`entry`, the id of what is in the slot, makes the request safe to repeat."""
    actions.discard(player=request.auth, slot=slot, entry_id=entry)
    return DONE
