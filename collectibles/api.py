from datetime import datetime

from ninja import Body, Query, Router
from typing_extensions import TypedDict

from collectibles.actions import visiting
from collectibles.markers import RoomState, room_states
from collectibles.models import Collectible
from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import (
    DONE,
    Accuracy,
    Done,
    FixAge,
    Latitude,
    Longitude,
    Page,
    Paging,
    PlayerBody,
    Text,
)
from world.geo.fixes import Fix

gm_router = Router(tags=["Collectibles"])
player_router = Router(tags=["Playing"])


class Knock(PlayerBody):
    code: Text | None = None
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    accuracy: Accuracy | None = None
    fix_age_seconds: FixAge | None = None

    @property
    def fix(self) -> Fix | None:
        if self.latitude is None or self.longitude is None or self.accuracy is None:
            return None
        return Fix(self.latitude, self.longitude, self.accuracy, self.fix_age_seconds or 0)


# An open room needs no body at all.
OPTIONAL_KNOCK = Body(Knock())


class CollectibleOut(TypedDict):
    room: int
    id: int
    item: int | None
    originalItem: int | None
    x: float
    y: float
    available: bool
    respawnAt: datetime | None
    evolveAt: datetime | None


class Taken(TypedDict):
    slot: int | None
    item: int | None
    name: str


def show_collectible(spawn: Collectible) -> CollectibleOut:
    return {
        "room": spawn.room.number,
        "id": spawn.number,
        "item": spawn.item.number,
        "originalItem": spawn.original_item.number,
        "x": spawn.x,
        "y": spawn.y,
        "available": spawn.available,
        "respawnAt": spawn.respawn_at,
        "evolveAt": spawn.evolve_at,
    }


@gm_router.get("collectibles", response=Page[CollectibleOut])
@needs(RUN)
def list_collectibles(request: GmRequest, paging: Query[Paging]) -> Page[CollectibleOut]:
    spawns = Collectible.objects.filter(game=request.auth.game).select_related(
        "room", "item", "original_item"
    )
    return paging.page(spawns.order_by("room__number", "number"), show_collectible)


@player_router.post("rooms/leave", response=Done)
def leave_room(request: PlayerRequest) -> Done:
    visiting.leave_room(player=request.auth)
    return DONE


@player_router.post("rooms/{number}/enter", response=RoomState)
def enter_room(request: PlayerRequest, number: int, body: Knock = OPTIONAL_KNOCK) -> RoomState:
    visiting.enter_room(player=request.auth, number=number, code=body.code or "", fix=body.fix)
    return room_states(request.auth.game_id, [number])[number]


@player_router.post("rooms/{number}/collectibles/{id}/take", response=Taken)
def take(request: PlayerRequest, number: int, id: int) -> Taken:
    entry = visiting.take(player=request.auth, room_number=number, number=id)
    return {"slot": entry.slot, "item": entry.item.number, "name": entry.item.name}
