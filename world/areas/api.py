from typing import Any, Literal
from uuid import UUID

from ninja import Query, Router, Status

from world.access.roles import LOOK, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Page, Paging, Text
from world.areas import actions
from world.models import Area
from world.surfaces.field_map import AreaOut, show_area

gm_router = Router(tags=["Areas"])

Ring = list[list[float]]


class Outline(Body):
    type: Literal["Polygon", "MultiPolygon"]
    coordinates: list[Ring] | list[list[Ring]]


class NewArea(Body):
    kind: Literal["boundary", "no-go", "zone", "quest"]
    name: Text = ""
    geometry: Outline


@gm_router.get("areas", response=Page[AreaOut])
@needs(LOOK)
def list_areas(request: GmRequest, paging: Query[Paging]) -> Page[AreaOut]:
    return paging.page(request.auth.game.areas.all(), show_area)


@gm_router.post("areas", response={201: AreaOut})
def create_area(request: GmRequest, body: NewArea) -> Status[AreaOut]:
    values: dict[str, Any] = body.model_dump()
    return Status(
        201, show_area(actions.save_area(area=Area(game=request.auth.game), by=request.auth.name, **values))
    )


@gm_router.delete("areas/{uuid:area_id}", response={204: None})
def delete_area(request: GmRequest, area_id: UUID) -> Status[None]:
    actions.delete_area(area=request.auth.game.areas.get(pk=area_id), by=request.auth.name)
    return Status(204, None)
