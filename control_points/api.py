from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.utils import timezone
from ninja import Query, Router, Status
from pydantic import Field, StringConstraints
from typing_extensions import TypedDict

from control_points.actions import editing, holding
from control_points.models import ControlPoint
from control_points.queries import points_in
from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import resolve_ids
from world.api.schemas import (
    DONE,
    Body,
    Done,
    Flag,
    Latitude,
    Longitude,
    Page,
    Paging,
    PlayerBody,
    Text,
    Whole,
    omitted,
)
from world.models import Phase, Team

gm_router, player_router = Router(tags=["Control points"]), Router(tags=["Control points"])


class PointChange(Body):
    name: Text = omitted()
    latitude: Latitude = omitted()
    longitude: Longitude = omitted()
    radius_meters: Whole = omitted()
    capture_seconds: Whole = omitted()
    points_per_minute: Whole = omitted()
    respawn: Flag = omitted()
    wait_seconds: Whole = omitted()
    uses_in_a_row: Whole | None = None
    phase_id: UUID | None = None


class NewControlPoint(PointChange):
    name: Text
    latitude: Latitude
    longitude: Longitude


class NewOwner(Body):
    team_id: UUID | None = Field(description="Null for nobody.")


class HeldSign(PlayerBody):
    code: Annotated[str, StringConstraints(min_length=1, max_length=64)]


class CaptureOut(TypedDict):
    id: UUID
    name: str
    ownerTeamId: UUID | None
    contested: bool
    capturingTeamId: UUID | None
    progressSeconds: float
    captureSeconds: int


class ControlPointOut(CaptureOut):
    latitude: float
    longitude: float
    radiusMeters: int
    pointsPerMinute: int
    respawn: bool
    waitSeconds: int
    usesInARow: int | None
    phaseId: UUID | None
    state: str
    capturesAt: datetime | None
    # Null for an observer, since it lets a player capture.
    signCode: str | None


def show_capture(point: ControlPoint) -> CaptureOut:
    return {
        "id": point.pk,
        "name": point.name,
        "ownerTeamId": point.owner_id,
        "contested": point.contested,
        "capturingTeamId": point.capturer_id,
        "progressSeconds": round(point.progress_seconds(point.game.timer_clock(timezone.now())), 1),
        "captureSeconds": point.capture_seconds,
    }


def _show(request: GmRequest, point: ControlPoint) -> ControlPointOut:
    return {
        **show_capture(point),
        "latitude": point.latitude,
        "longitude": point.longitude,
        "radiusMeters": point.radius_meters,
        "pointsPerMinute": point.points_per_minute,
        "respawn": point.respawn,
        "waitSeconds": point.wait_seconds,
        "usesInARow": point.uses_in_a_row,
        "phaseId": point.phase_id,
        "state": point.state,
        "capturesAt": point.captures_at,
        "signCode": point.printed_sign_code if request.auth.role.may(RUN) else None,
    }


def _point(request: GmRequest, point_id: UUID) -> ControlPoint:
    return points_in(request.auth.game.pk).get(pk=point_id)


def _values(request: GmRequest, body: PointChange) -> dict[str, Any]:
    return resolve_ids(body.given(), request.auth.game, phase=Phase) | {"by": request.auth.name}


@gm_router.get("control-points", response=Page[ControlPointOut])
@needs(LOOK)
def list_control_points(request: GmRequest, paging: Query[Paging]) -> Page[ControlPointOut]:
    return paging.page(points_in(request.auth.game.pk), lambda point: _show(request, point))


@gm_router.post("control-points", response={201: ControlPointOut})
def create_control_point(request: GmRequest, body: NewControlPoint) -> Status[ControlPointOut]:
    return Status(201, _show(request, editing.create_point(game=request.auth.game, **_values(request, body))))


@gm_router.get("control-points/{uuid:control_point_id}", response=ControlPointOut)
@needs(LOOK)
def get_control_point(request: GmRequest, control_point_id: UUID) -> ControlPointOut:
    return _show(request, _point(request, control_point_id))


@gm_router.patch("control-points/{uuid:control_point_id}", response=ControlPointOut)
def update_control_point(request: GmRequest, control_point_id: UUID, body: PointChange) -> ControlPointOut:
    point = _point(request, control_point_id)
    return _show(request, editing.update_point(point=point, **_values(request, body)))


@gm_router.delete("control-points/{uuid:control_point_id}", response={204: None})
def delete_control_point(request: GmRequest, control_point_id: UUID) -> Status[None]:
    """What it has earned stays with the teams."""
    editing.delete_point(point=_point(request, control_point_id), by=request.auth.name)
    return Status(204, None)


@gm_router.post("control-points/{uuid:control_point_id}/owner", response=ControlPointOut)
@needs(RUN)
def set_owner(request: GmRequest, control_point_id: UUID, body: NewOwner) -> ControlPointOut:
    """For a marshal, or a hardware box with a marshal's token. Naming the present owner changes nothing."""
    point = _point(request, control_point_id)
    team = resolve_ids(body.given(), request.auth.game, team=Team)["team"]
    return _show(request, editing.set_owner(point=point, team=team, by=request.auth.name))


@player_router.post("control-points/hold", response=CaptureOut)
def hold_sign(request: PlayerRequest, body: HeldSign) -> CaptureOut:
    """With the code of a point's sign, the player counts as standing in it for 8 s. Repeat it to hold on."""
    return show_capture(holding.hold_sign(player=request.auth, code=body.code))


@player_router.post("control-points/release", response=Done)
def release_sign(request: PlayerRequest) -> Done:
    holding.release_sign(player=request.auth)
    return DONE
