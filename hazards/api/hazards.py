from typing import Any
from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from hazards.actions import hazards
from hazards.models import Hazard
from world.access.roles import LOOK, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Flag, Page, Paging, TeamIds, Text, Whole, omitted
from world.areas.api import Outline

gm_router = Router(tags=["Hazards"])


class HazardChange(Body):
    kind: Hazard.Kind = omitted()
    name: Text = omitted()
    geometry: Outline = omitted()
    anomaly_type: Text = omitted()
    dose_per_minute: Whole = omitted()
    visible: Flag = omitted()
    wait_seconds: Whole = omitted()
    team_ids: TeamIds = omitted()

    def given(self) -> dict[str, Any]:
        values = super().given()
        return values | {"geometry": self.geometry.model_dump()} if "geometry" in values else values


class NewHazard(HazardChange):
    kind: Hazard.Kind
    name: Text
    geometry: Outline


class HazardOut(TypedDict):
    id: UUID
    kind: str
    name: str
    geometry: dict[str, Any]
    anomalyType: str
    dosePerMinute: int
    visible: bool
    waitSeconds: int
    teamIds: list[str]
    # Null for an anomaly.
    signCode: str | None


def show_hazard(hazard: Hazard) -> HazardOut:
    return {
        "id": hazard.pk,
        "kind": hazard.kind,
        "name": hazard.name,
        "geometry": hazard.geometry,
        "anomalyType": hazard.anomaly_type,
        "dosePerMinute": hazard.dose_per_minute,
        "visible": hazard.visible,
        "waitSeconds": hazard.wait_seconds,
        "teamIds": hazard.team_ids,
        "signCode": hazard.printed_sign_code,
    }


def _hazard(request: GmRequest, hazard_id: UUID) -> Hazard:
    return Hazard.objects.get(game=request.auth.game, pk=hazard_id)


@gm_router.get("hazards", response=Page[HazardOut])
@needs(LOOK)
def list_hazards(request: GmRequest, paging: Query[Paging]) -> Page[HazardOut]:
    return paging.page(Hazard.objects.filter(game=request.auth.game), show_hazard)


@gm_router.post("hazards", response={201: HazardOut})
def create_hazard(request: GmRequest, body: NewHazard) -> Status[HazardOut]:
    hazard = hazards.create_hazard(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_hazard(hazard))


@gm_router.patch("hazards/{uuid:hazard_id}", response=HazardOut)
def update_hazard(request: GmRequest, hazard_id: UUID, body: HazardChange) -> HazardOut:
    hazard = _hazard(request, hazard_id)
    return show_hazard(hazards.update_hazard(hazard=hazard, by=request.auth.name, **body.given()))


@gm_router.delete("hazards/{uuid:hazard_id}", response={204: None})
def delete_hazard(request: GmRequest, hazard_id: UUID) -> Status[None]:
    hazards.delete_hazard(hazard=_hazard(request, hazard_id), by=request.auth.name)
    return Status(204, None)
