from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query, Router, Status
from typing_extensions import TypedDict

from spawns.actions import combat, placing
from spawns.models import NpcTemplate, SpawnPoint
from world.access.links import public_url
from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import resolve_ids
from world.api.schemas import (
    Body,
    Flag,
    LateBody,
    Latitude,
    Longitude,
    MarkerFixBody,
    Page,
    Paging,
    TeamIds,
    Text,
    Whole,
    omitted,
)
from world.engine.lock import locked
from world.geo.geometry import Place
from world.models import Game, Item, Phase, Schedule

gm_router = Router(tags=["NPCs"])
player_router = Router(tags=["Playing"])


class NewTemplate(Body):
    name: Text
    level: Whole = omitted()
    hit_points: Whole = omitted()
    damage_per_attack: Whole = omitted()
    xp: Whole = omitted()
    money: Whole = omitted()
    loot_id: UUID | None = None


class PointChange(Body):
    template_id: UUID = omitted()
    latitude: Latitude = omitted()
    longitude: Longitude = omitted()
    name: Text = omitted()
    respawn_seconds: Whole = omitted()
    respawn_jitter_seconds: Whole = omitted()
    played_by_actor: Flag = omitted()
    schedule_id: UUID | None = None
    enabled: Flag = omitted()
    team_ids: TeamIds = omitted()
    phase_id: UUID | None = None

    def values(self, game: Game, old_place: Place) -> dict[str, Any]:
        values = resolve_ids(self.given(), game, template=NpcTemplate, schedule=Schedule, phase=Phase)
        place = Place(
            values.pop("latitude", old_place.latitude), values.pop("longitude", old_place.longitude)
        )
        return values | {"place": place}


class NewPoint(PointChange):
    template_id: UUID
    latitude: Latitude
    longitude: Longitude


class KillCode(LateBody):
    code: Text


class TemplateOut(TypedDict):
    id: UUID
    name: str
    level: int
    hitPoints: int
    damagePerAttack: int
    xp: int
    money: int
    lootId: UUID | None


class PointOut(TypedDict):
    id: UUID
    templateId: UUID
    name: str
    latitude: float
    longitude: float
    respawnSeconds: int
    respawnJitterSeconds: int
    playedByActor: bool
    actorUrl: str | None
    scheduleId: UUID | None
    teamIds: list[str]
    phaseId: UUID | None
    enabled: bool
    state: str
    nextSpawnAt: datetime | None
    currentNpcId: UUID | None
    markerId: UUID | None
    kills: int


class BlowOut(TypedDict):
    hitPoints: int
    killed: bool
    name: str
    xp: int
    loot: str | None
    lootLost: bool


def show_template(template: NpcTemplate) -> TemplateOut:
    return {
        "id": template.pk,
        "name": template.name,
        "level": template.level,
        "hitPoints": template.hit_points,
        "damagePerAttack": template.damage_per_attack,
        "xp": template.xp,
        "money": template.money,
        "lootId": template.loot_id,
    }


def show_point(request: GmRequest, point: SpawnPoint) -> PointOut:
    return {
        "id": point.pk,
        "templateId": point.template_id,
        "name": point.name,
        "latitude": point.latitude,
        "longitude": point.longitude,
        "respawnSeconds": point.respawn_seconds,
        "respawnJitterSeconds": point.respawn_jitter_seconds,
        "playedByActor": point.played_by_actor,
        "actorUrl": point.actor_path and public_url(request, point.actor_path),
        "scheduleId": point.schedule_id,
        "teamIds": point.team_ids,
        "phaseId": point.phase_id,
        "enabled": point.enabled,
        "state": point.state,
        "nextSpawnAt": point.next_life_at,
        "currentNpcId": point.current_npc_id,
        "markerId": point.current_npc_id,
        "kills": point.kill_count,
    }


def show_blow(blow: combat.Blow) -> BlowOut:
    template, killed = blow.npc.point.template, not blow.npc.alive
    return {
        "hitPoints": blow.npc.hit_points,
        "killed": killed,
        "name": template.name,
        "xp": template.xp if killed else 0,
        "loot": template.loot.name if killed and template.loot else None,
        "lootLost": blow.loot_lost,
    }


def _points(request: GmRequest) -> QuerySet[SpawnPoint]:
    return (
        SpawnPoint.objects.filter(game=request.auth.game)
        .prefetch_related(*SpawnPoint.WITH_TIMETABLE)
        .order_by("created_at", "pk")
    )


@gm_router.get("npc-templates", response=Page[TemplateOut])
@needs(RUN)
def list_templates(request: GmRequest, paging: Query[Paging]) -> Page[TemplateOut]:
    return paging.page(NpcTemplate.objects.filter(game=request.auth.game), show_template)


@gm_router.post("npc-templates", response={201: TemplateOut})
def create_template(request: GmRequest, body: NewTemplate) -> Status[TemplateOut]:
    game = request.auth.game
    values = resolve_ids(body.given(), game, loot=Item)
    template = placing.save_template(template=NpcTemplate(game=game), by=request.auth.name, **values)
    return Status(201, show_template(template))


@gm_router.get("spawn-points", response=Page[PointOut])
@needs(RUN)
def list_points(request: GmRequest, paging: Query[Paging]) -> Page[PointOut]:
    return paging.page(_points(request), lambda point: show_point(request, point))


@gm_router.post("spawn-points", response={201: PointOut})
def create_point(request: GmRequest, body: NewPoint) -> Status[PointOut]:
    values = body.values(request.auth.game, Place(body.latitude, body.longitude))
    point = placing.create_point(game=request.auth.game, by=request.auth.name, **values)
    return Status(201, show_point(request, point))


@gm_router.get("spawn-points/{uuid:point_id}", response=PointOut)
@needs(RUN)
def get_point(request: GmRequest, point_id: UUID) -> PointOut:
    return show_point(request, _points(request).get(pk=point_id))


@gm_router.patch("spawn-points/{uuid:point_id}", response=PointOut)
@needs(RUN, only=("latitude", "longitude"))
def change_point(request: GmRequest, point_id: UUID, body: PointChange) -> PointOut:
    with locked(request.auth.game.pk, by=request.auth.name):
        point = _points(request).get(pk=point_id)
        values = body.values(request.auth.game, point.place)
        enabled = values.pop("enabled", point.enabled)
        placing.edit_point(point=point, **values)
        placing.set_enabled(point=point, enabled=enabled)
        return get_point(request, point_id)


@gm_router.delete("spawn-points/{uuid:point_id}", response={204: None})
def delete_point(request: GmRequest, point_id: UUID) -> Status[None]:
    placing.delete_point(point=_points(request).get(pk=point_id), by=request.auth.name)
    return Status(204, None)


@gm_router.post("spawn-points/{uuid:point_id}/respawn", response=PointOut)
@needs(RUN)
def respawn_point_now(request: GmRequest, point_id: UUID) -> PointOut:
    placing.respawn_now(point=_points(request).get(pk=point_id), by=request.auth.name)
    return get_point(request, point_id)


@gm_router.post("spawn-points/{uuid:point_id}/kill", response=PointOut)
@needs(RUN)
def kill_npc(request: GmRequest, point_id: UUID) -> PointOut:
    placing.kill(point=_points(request).get(pk=point_id), by=request.auth.name)
    return get_point(request, point_id)


@player_router.post("npcs/attack", response=BlowOut)
def attack(request: PlayerRequest, body: MarkerFixBody) -> BlowOut:
    return show_blow(combat.attack(player=request.auth, marker_id=body.marker_id, fix=body.fix))


@player_router.post("npcs/kill-code", response=BlowOut)
def enter_kill_code(request: PlayerRequest, body: KillCode) -> BlowOut:
    """The code that an actor shows. Five wrong ones a minute are allowed."""
    return show_blow(combat.enter_kill_code(player=request.auth, code=body.code, age=body.age or None))
