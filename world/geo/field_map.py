"""What every map of a game draws beneath its markers."""

from typing import Any

from django.conf import settings
from typing_extensions import TypedDict

from world.models import Area, Game


class MapPicture(TypedDict):
    url: str
    corners: list[list[float]]


class AreaOut(TypedDict):
    id: str
    kind: str
    name: str
    geometry: dict[str, Any]


class FieldMap(TypedDict):
    tileUrl: str
    picture: MapPicture | None
    areas: list[AreaOut]


def show_area(area: Area) -> AreaOut:
    return {"id": str(area.pk), "kind": area.kind, "name": area.name, "geometry": area.geometry}


def field_map(game: Game, *, for_players: bool = False) -> FieldMap:
    fitted = game.map_picture and game.map_corners
    return {
        "tileUrl": settings.TILE_URL if game.show_tiles else "",
        "picture": {"url": game.map_picture.url, "corners": game.map_corners} if fitted else None,
        "areas": [
            show_area(area) for area in game.areas.all() if not (for_players and area.kind == Area.Kind.ZONE)
        ],
    }
