from uuid import UUID

from ninja import Query, Router
from typing_extensions import TypedDict

from world.access.roles import RUN, needs
from world.actions.items import save_item
from world.api.auth import GmRequest
from world.api.schemas import Body, Page, Paging, Whole, omitted
from world.models import Item

gm_router = Router(tags=["Items"])


class ItemChange(Body):
    value: Whole = omitted()
    resist_percent: Whole = omitted()
    heals: Whole = omitted()


class ItemOut(TypedDict):
    id: UUID
    kind: str
    name: str
    rarity: str
    value: int
    resistPercent: int
    heals: int


def show_item(item: Item) -> ItemOut:
    return {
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
