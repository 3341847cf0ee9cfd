from datetime import datetime
from typing import NotRequired
from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from artifacts.actions import emissions
from artifacts.models import Emission
from world.access.roles import RUN, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Flag, Moment, Page, Paging, Whole, omitted

router = Router(tags=["Respawn rules"])


class NewEmission(Body):
    at: Moment | None = None
    warning_seconds: Whole = omitted()
    deadly: Flag = omitted()


class EmissionOut(TypedDict):
    id: UUID
    at: datetime
    warningSeconds: int
    deadly: bool
    state: str
    # In the answer to planning a deadly one, such as that there is no shelter.
    warnings: NotRequired[list[str]]


def show_emission(emission: Emission) -> EmissionOut:
    return {
        "id": emission.pk,
        "at": emission.at,
        "warningSeconds": emission.warning_seconds,
        "deadly": emission.deadly,
        "state": emission.state,
    }


@router.get("emissions", response=Page[EmissionOut])
@needs(RUN)
def list_emissions(request: GmRequest, paging: Query[Paging]) -> Page[EmissionOut]:
    return paging.page(Emission.objects.filter(game=request.auth.game), show_emission)


@router.post("emissions", response={201: EmissionOut})
def plan_emission(request: GmRequest, body: NewEmission) -> Status[EmissionOut]:
    """With no `at`, the warning starts now."""
    emission = emissions.plan_emission(game=request.auth.game, by=request.auth.name, **body.given())
    shown = show_emission(emission)
    if emission.deadly:
        shown["warnings"] = emissions.deadly_warnings(request.auth.game)
    return Status(201, shown)


@router.post("emissions/{uuid:emission_id}/start", response=EmissionOut)
@needs(RUN)
def start_emission(request: GmRequest, emission_id: UUID) -> EmissionOut:
    """Its warning starts now, and runs for its full length."""
    emission = Emission.objects.get(game=request.auth.game, pk=emission_id)
    return show_emission(emissions.start_emission(emission=emission, by=request.auth.name))


@router.delete("emissions/{uuid:emission_id}", response={204: None})
def cancel_emission(request: GmRequest, emission_id: UUID) -> Status[None]:
    emission = Emission.objects.get(game=request.auth.game, pk=emission_id)
    emissions.cancel_emission(emission=emission, by=request.auth.name)
    return Status(204, None)
