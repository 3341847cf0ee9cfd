"""What a player sees of an NPC."""

from collections.abc import Collection, Iterator
from typing import NotRequired

from typing_extensions import TypedDict

from spawns.models import Npc, SpawnPoint
from spawns.rules import SIGHT_METERS
from world.engine.things import Marker, Thing
from world.geo.geometry import Place, to_vector

# An NPC's events name its point, which outlives it.
SUBJECT = "npc"

_COLUMNS = (
    *("id", "hit_points", "max_hit_points", "point_id", "point__latitude", "point__longitude"),
    *("point__played_by_actor", "point__template_id", "point__template__name", "point__template__level"),
)


class NpcFields(TypedDict):
    level: NotRequired[int]
    hitPoints: NotRequired[int]
    maxHitPoints: NotRequired[int]
    playedByActor: NotRequired[bool]


def things(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    npcs = (
        Npc.objects.filter(point__game_id=game_id) if ids is None else Npc.objects.filter(point__pk__in=ids)
    )
    for row in npcs.filter(alive=True).values_list(*_COLUMNS):
        pk, hit_points, max_hit_points, point_id, latitude, longitude, acted, template_id, name, level = row
        marker = {
            "id": str(pk),
            "kind": "npc",
            "name": name,
            "state": "alive",
            "color": "red",
            "latitude": latitude,
            "longitude": longitude,
            "radiusMeters": 0,
            "tooltip": f"{name} (level {level})",
            "level": level,
            "hitPoints": hit_points,
            "maxHitPoints": max_hit_points,
            "playedByActor": acted,
        }
        vector = to_vector(Place(latitude, longitude))
        yield Thing((SUBJECT, str(point_id)), template_id, vector, Marker(marker), sight_meters=SIGHT_METERS)


def standing(game_id: int) -> Iterator[tuple[SpawnPoint, Place]]:
    for point in SpawnPoint.objects.filter(game_id=game_id, enabled=True).select_related("template"):
        yield point, point.place
