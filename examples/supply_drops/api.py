from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import resolve_ids
from world.api.schemas import DONE, Body, Done, FixBody, Latitude, Longitude, Page, Paging, Whole, omitted
from world.models import Item

from . import actions
from .models import Crate

gm_router, player_router = Router(tags=["Supply drops"]), Router(tags=["Playing"])


class Opening(FixBody):
    marker_id: UUID


class CrateChange(Body):
    item_id: UUID = omitted()
    latitude: Latitude = omitted()
    longitude: Longitude = omitted()
    delay_minutes: Whole = omitted()


class NewCrate(CrateChange):
    item_id: UUID
    latitude: Latitude
    longitude: Longitude


class CrateOut(TypedDict):
    id: UUID
    itemId: UUID
    latitude: float
    longitude: float
    delayMinutes: int
    state: str


def show_crate(crate: Crate) -> CrateOut:
    return {
        "id": crate.pk,
        "itemId": crate.item_id,
        "latitude": crate.latitude,
        "longitude": crate.longitude,
        "delayMinutes": crate.delay_minutes,
        "state": crate.state,
    }


def _save(request: GmRequest, crate: Crate, body: CrateChange) -> CrateOut:
    values = resolve_ids(body.given(), request.auth.game, item=Item)
    return show_crate(actions.save_crate(crate=crate, by=request.auth.name, **values))


@gm_router.get("crates", response=Page[CrateOut])
@needs(LOOK)
def list_crates(request: GmRequest, paging: Query[Paging]) -> Page[CrateOut]:
    return paging.page(Crate.objects.filter(game=request.auth.game).order_by("pk"), show_crate)


@gm_router.post("crates", response={201: CrateOut})
def create_crate(request: GmRequest, body: NewCrate) -> Status[CrateOut]:
    return Status(201, _save(request, Crate(game=request.auth.game), body))


@gm_router.patch("crates/{uuid:crate_id}", response=CrateOut)
def change_crate(request: GmRequest, crate_id: UUID, body: CrateChange) -> CrateOut:
    return _save(request, Crate.objects.get(game=request.auth.game, pk=crate_id), body)


@gm_router.post("crates/{uuid:crate_id}/drop", response=Done)
@needs(RUN)
def land_now(request: GmRequest, crate_id: UUID) -> Done:
    actions.land_now(crate=Crate.objects.get(game=request.auth.game, pk=crate_id), by=request.auth.name)
    return DONE


@player_router.post("crates/open", response=dict[str, str])
def open_crate(request: PlayerRequest, body: Opening) -> dict[str, str]:
    return {"name": actions.open_crate(player=request.auth, crate_id=body.marker_id, fix=body.fix).item.name}
