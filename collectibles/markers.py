"""What a player sees of rooms."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet
from typing_extensions import TypedDict

from collectibles.models import Collectible, Presence, Room
from world.db.compiled import compiled
from world.models import Game

SUBJECT = "collectible"
# A plan with no picture is this much larger than its spawns need, and never smaller than this.
MARGIN = 1.1
SMALLEST_PLAN = (400, 300)


class Circle(TypedDict):
    latitude: float
    longitude: float
    radiusMeters: int


class Door(TypedDict):
    number: int
    name: str
    entry: str
    circle: Circle | None


class Doors(TypedDict):
    rooms: list[Door]


class Plan(TypedDict):
    width: float
    height: float
    picture: str | None
    pictureSize: list[int] | None


class Lying(TypedDict):
    id: int
    item: int | None
    name: str
    x: float
    y: float
    rarity: str
    picture: str | None


class RoomState(TypedDict):
    number: int
    name: str
    plan: Plan
    collectibles: list[Lying]


def doors(game_id: int) -> list[Door]:
    return [
        {"number": room.number, "name": room.name, "entry": room.entry, "circle": _circle(room)}
        for room in Room.objects.filter(game_id=game_id)
    ]


def game_fields(game: Game) -> Doors:
    return {"rooms": doors(game.pk)}


@compiled
def _presences(player_ids: list[UUID]) -> QuerySet[Presence]:
    return Presence.objects.filter(player__pk__in=player_ids).select_related("room")


def rooms_of(player_ids: Collection[UUID]) -> dict[UUID, Room]:
    return {presence.player_id: presence.room for presence in _presences(list(player_ids))}


def room_states(game_id: int, numbers: Collection[int]) -> dict[int, RoomState]:
    rooms = Room.objects.filter(game_id=game_id, number__in=numbers)
    states: dict[int, RoomState] = {
        room.pk: {"number": room.number, "name": room.name, "plan": plan_of(room), "collectibles": []}
        for room in with_extent(rooms)
    }
    lying = Collectible.objects.filter(room__in=list(states), available=True)
    for spawn in lying.select_related("item").order_by("number"):
        states[spawn.room_id]["collectibles"].append(describe(spawn))
    return {state["number"]: state for state in states.values()}


def describe(spawn: Collectible) -> Lying:
    item = spawn.item
    return {
        "id": spawn.number,
        "item": item.number,
        "name": item.name,
        "x": spawn.x,
        "y": spawn.y,
        "rarity": item.rarity,
        "picture": item.picture_url,
    }


def with_extent(rooms: Any) -> Any:
    # Over absent spawns too, so that the plan does not change size as things are taken.
    return rooms.annotate(right=Max("collectibles__x", default=0), bottom=Max("collectibles__y", default=0))


def plan_of(room: Any) -> Plan:
    """For a room from `with_extent`."""
    least, margin = (room.picture_size, 1) if room.picture_size else (SMALLEST_PLAN, MARGIN)
    return {
        "width": round(max(least[0], room.right * margin)),
        "height": round(max(least[1], room.bottom * margin)),
        "picture": room.picture.url if room.picture else None,
        "pictureSize": room.picture_size,
    }


def _circle(room: Room) -> Circle | None:
    if room.circle is None:
        return None
    place, radius = room.circle
    return {"latitude": place.latitude, "longitude": place.longitude, "radiusMeters": radius}
