from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from ninja import Query, Router, Status
from typing_extensions import TypedDict

from artifacts.actions import gm_overrides, placing
from artifacts.models import Artifact, ArtifactType, Pool, State
from artifacts.rules import ON_FIELD
from world.access.roles import RUN, needs
from world.actions.areas import why_forbidden
from world.api.auth import GmRequest
from world.api.errors import resolve_ids
from world.api.schemas import (
    Body,
    Flag,
    GearBody,
    Latitude,
    Longitude,
    Moment,
    Page,
    Paging,
    TeamIds,
    Text,
    Weights,
    Whole,
    omitted,
)
from world.engine.lock import locked
from world.geo.geometry import Place
from world.items.actions import save_item
from world.models import Game, Phase, Schedule
from world.models.areas import ground_of
from world.models.items import Gear

router = Router(tags=["Artifacts"])


class NewType(GearBody):
    name: Text
    rarity: Literal["common", "uncommon", "rare", "epic", "legendary"] = "common"
    value: Whole = 0
    resist_percent: Whole = 0
    heals: Whole = 0


class SpawnFields(Body):
    name: Text = omitted()
    starts_at: Moment | None = None
    expires_at: Moment | None = None
    respawn_enabled: Flag = omitted()
    respawn_delay_minutes: Whole = omitted()
    respawn_radius_meters: Whole = omitted()
    max_respawns: Whole | None = None
    schedule_id: UUID | None = None
    pool_id: UUID | None = None
    zones: Weights = omitted()
    team_ids: TeamIds = omitted()
    phase_id: UUID | None = None

    def values(self, game: Game) -> dict[str, Any]:
        return resolve_ids(self.given(), game, type=ArtifactType, schedule=Schedule, pool=Pool, phase=Phase)


class NewArtifact(SpawnFields):
    type_id: UUID
    latitude: Latitude
    longitude: Longitude


class ArtifactChange(SpawnFields):
    type_id: UUID = omitted()
    original_latitude: Latitude = omitted()
    original_longitude: Longitude = omitted()


class TypeOut(Gear):
    id: UUID
    name: str
    rarity: str
    value: int
    resistPercent: int
    heals: int
    picture: str | None


class ArtifactSummary(TypedDict):
    id: UUID
    type: str
    pickupCount: int
    nextRespawnAt: datetime | None


class ArtifactOut(ArtifactSummary):
    typeId: UUID
    definedTypeId: UUID
    name: str
    state: str
    markerId: str | None
    latitude: float
    longitude: float
    originalLatitude: float
    originalLongitude: float
    startsAt: datetime
    expiresAt: datetime | None
    respawnEnabled: bool
    respawnDelayMinutes: int
    respawnRadiusMeters: int
    maxRespawns: int | None
    scheduleId: UUID | None
    poolId: UUID | None
    zones: dict[str, int]
    teamIds: list[str]
    phaseId: UUID | None
    spawnedAt: datetime
    lastPickupAt: datetime | None


class RespawnStats(TypedDict):
    totalRespawnEnabled: int
    totalPickups: int
    currentlyRespawning: int
    artifacts: list[ArtifactSummary]


def show_type(kind: ArtifactType) -> TypeOut:
    return TypeOut(
        id=kind.pk,
        **kind.gear,
        name=kind.name,
        rarity=kind.rarity,
        value=kind.value,
        resistPercent=kind.resist_percent,
        heals=kind.heals,
        picture=kind.picture_url,
    )


def summarize(artifact: Artifact) -> ArtifactSummary:
    return {
        "id": artifact.pk,
        "type": artifact.type.name,
        "pickupCount": artifact.pickup_count,
        "nextRespawnAt": artifact.next_respawn_at,
    }


def show_artifact(artifact: Artifact) -> ArtifactOut:
    return {
        **summarize(artifact),
        "typeId": artifact.type_id,
        "definedTypeId": artifact.defined_type_id,
        "name": artifact.name,
        "state": artifact.state,
        "markerId": artifact.marker_id if artifact.state in ON_FIELD else None,
        "latitude": artifact.latitude,
        "longitude": artifact.longitude,
        "originalLatitude": artifact.origin.latitude,
        "originalLongitude": artifact.origin.longitude,
        "startsAt": artifact.starts_at,
        "expiresAt": artifact.known_end,
        "respawnEnabled": artifact.respawn_enabled,
        "respawnDelayMinutes": artifact.respawn_delay_minutes,
        "respawnRadiusMeters": artifact.respawn_radius_meters,
        "maxRespawns": artifact.max_respawns,
        "scheduleId": artifact.schedule_id,
        "poolId": artifact.pool_id,
        "zones": artifact.zones,
        "teamIds": artifact.team_ids,
        "phaseId": artifact.phase_id,
        "spawnedAt": artifact.spawned_at,
        "lastPickupAt": artifact.last_pickup_at,
    }


def _artifacts(request: GmRequest) -> QuerySet[Artifact]:
    return (
        Artifact.objects.filter(game=request.auth.game)
        .select_related("type")
        .prefetch_related(*Artifact.WITH_TIMETABLE)
        .order_by("created_at", "pk")
    )


@router.get("artifact-types", response=Page[TypeOut])
@needs(RUN)
def list_types(request: GmRequest, paging: Query[Paging]) -> Page[TypeOut]:
    return paging.page(ArtifactType.objects.filter(game=request.auth.game), show_type)


@router.post("artifact-types", response={201: TypeOut})
def create_type(request: GmRequest, body: NewType) -> Status[TypeOut]:
    kind = save_item(item=ArtifactType(game=request.auth.game), by=request.auth.name, **body.given())
    return Status(201, show_type(kind))


@router.post("artifacts/spawn", response={201: ArtifactOut})
def spawn_artifact(request: GmRequest, body: NewArtifact) -> Status[ArtifactOut]:
    values = body.values(request.auth.game)
    place = Place(values.pop("latitude"), values.pop("longitude"))
    artifact = placing.spawn_artifact(game=request.auth.game, place=place, by=request.auth.name, **values)
    return Status(201, show_artifact(artifact))


@router.get("artifacts", response=Page[ArtifactOut])
@needs(RUN)
def list_artifacts(request: GmRequest, paging: Query[Paging]) -> Page[ArtifactOut]:
    return paging.page(_artifacts(request), show_artifact)


@router.get("artifacts/respawn-stats", response=RespawnStats)
@needs(RUN)
def respawn_stats(request: GmRequest) -> RespawnStats:
    artifacts = list(_artifacts(request).filter(respawn_enabled=True))
    return {
        "totalRespawnEnabled": len(artifacts),
        "totalPickups": sum(artifact.pickup_count for artifact in artifacts),
        "currentlyRespawning": sum(artifact.state == State.RESPAWNING for artifact in artifacts),
        "artifacts": [summarize(artifact) for artifact in artifacts],
    }


@router.get("artifacts/{uuid:artifact_id}", response=ArtifactOut)
@needs(RUN)
def get_artifact(request: GmRequest, artifact_id: UUID) -> ArtifactOut:
    return show_artifact(_artifacts(request).get(pk=artifact_id))


@router.patch("artifacts/{uuid:artifact_id}", response=ArtifactOut)
@needs(RUN, only=("original_latitude", "original_longitude"))
def change_artifact(request: GmRequest, artifact_id: UUID, body: ArtifactChange) -> ArtifactOut:
    """`latitude` and `longitude` are read-only: a move sets the `original` pair."""
    with locked(request.auth.game.pk, by=request.auth.name) as lock:
        artifact = _artifacts(request).get(pk=artifact_id)
        values = body.values(request.auth.game)
        place = Place(
            values.pop("original_latitude", artifact.origin.latitude),
            values.pop("original_longitude", artifact.origin.longitude),
        )
        if place != artifact.origin and (reason := why_forbidden(lock.recall(ground_of), place)):
            raise ValidationError({"original_latitude": reason})
        placing.edit_artifact(artifact=artifact, place=place, **values)
    return get_artifact(request, artifact_id)


@router.delete("artifacts/{uuid:artifact_id}", response={204: None})
def delete_artifact(request: GmRequest, artifact_id: UUID) -> Status[None]:
    placing.delete_artifact(artifact=_artifacts(request).get(pk=artifact_id), by=request.auth.name)
    return Status(204, None)


@router.post("artifacts/{uuid:artifact_id}/respawn", response=ArtifactOut)
@needs(RUN)
def respawn_artifact_now(request: GmRequest, artifact_id: UUID) -> ArtifactOut:
    placing.respawn_now(artifact=_artifacts(request).get(pk=artifact_id), by=request.auth.name)
    return get_artifact(request, artifact_id)


@router.post("artifacts/{uuid:artifact_id}/redraw", response=ArtifactOut)
@needs(RUN)
def redraw_artifact(request: GmRequest, artifact_id: UUID) -> ArtifactOut:
    """Draws a new present or upcoming position."""
    gm_overrides.redraw(artifact=_artifacts(request).get(pk=artifact_id), by=request.auth.name)
    return get_artifact(request, artifact_id)


@router.post("artifacts/{uuid:artifact_id}/release", response=ArtifactOut)
@needs(RUN)
def release_claim(request: GmRequest, artifact_id: UUID) -> ArtifactOut:
    gm_overrides.release_claim(artifact=_artifacts(request).get(pk=artifact_id), by=request.auth.name)
    return get_artifact(request, artifact_id)


@router.delete("artifacts/{uuid:artifact_id}/report", response={204: None})
@needs(RUN)
def dismiss_report(request: GmRequest, artifact_id: UUID) -> Status[None]:
    gm_overrides.dismiss_report(artifact=_artifacts(request).get(pk=artifact_id), by=request.auth.name)
    return Status(204, None)
