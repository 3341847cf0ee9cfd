"""What a player sees of an NPC."""

from collections.abc import Collection, Iterator
from typing import NotRequired

from django.db.models import Q
from typing_extensions import TypedDict

from spawns.models import Npc, SpawnPoint
from spawns.rules import SIGHT_METERS
from world.engine.things import Marker, Thing
from world.geo.geometry import Place, to_vector
from world.models import Phase

# An NPC's events name its point, which outlives it.
SUBJECT = "npc"

_COLUMNS = (
    *("id", "hit_points", "max_hit_points", "point_id", "point__latitude", "point__longitude"),
    *("point__played_by_actor", "point__template_id", "point__template__name", "point__template__level"),
    "point__team_ids",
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
    in_play = Q(point__phase=None) | Q(point__phase__state=Phase.State.RUNNING)
    for *row, team_ids in npcs.filter(in_play, alive=True).values_list(*_COLUMNS):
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
        key, teams = (SUBJECT, str(point_id)), frozenset(team_ids)
        yield Thing(key, template_id, vector, Marker(marker), sight_meters=SIGHT_METERS, teams=teams)


def standing(game_id: int) -> Iterator[tuple[SpawnPoint, Place]]:
    points = SpawnPoint.objects.filter(game_id=game_id, enabled=True)
    for point in points.select_related("template").iterator(250):
        yield point, point.place
