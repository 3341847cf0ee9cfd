"""What every map of a game draws beneath its markers."""

from typing import Any, NotRequired

import shapely
from django.conf import settings
from shapely.geometry import shape
from typing_extensions import TypedDict

from world.maps.grid import WORLD, Box, box_around
from world.models import Area, Game

# Someone who strays must find the way back.
DOWNLOAD_MARGIN_METERS = 200
FOR_GMS = (Area.Kind.ZONE, Area.Kind.QUEST)


class MapPicture(TypedDict):
    url: str
    corners: list[list[float]]


class AreaOut(TypedDict):
    id: str
    kind: str
    name: str
    geometry: dict[str, Any]


class BaseMap(TypedDict):
    url: str
    attribution: str
    maxZoom: int
    # Two opposite corners each: of the finest tiles, and of the coarsest.
    extent: list[list[float]]
    reach: list[list[float]]
    # Names the part that a phone downloads.
    box: str


class FieldMap(TypedDict):
    tileUrl: str
    picture: MapPicture | None
    areas: list[AreaOut]
    tileAttribution: NotRequired[str]
    baseMap: NotRequired[BaseMap]
    # Where to look while nothing is on the map.
    center: NotRequired[list[float]]


def show_area(area: Area) -> AreaOut:
    return {"id": str(area.pk), "kind": area.kind, "name": area.name, "geometry": area.geometry}


def download_box(areas: list[Area]) -> Box:
    outlines = [shape(area.geometry) for area in areas if area.kind == Area.Kind.BOUNDARY]
    if not outlines:
        return WORLD
    west, south, east, north = shapely.total_bounds(outlines)
    return box_around(west, south, east, north, DOWNLOAD_MARGIN_METERS)


def empty_map() -> FieldMap:
    """For a game that is not made yet."""
    shown: FieldMap = {"tileUrl": settings.TILE_URL, "picture": None, "areas": []}
    if settings.TILE_URL and settings.TILE_ATTRIBUTION:
        shown["tileAttribution"] = settings.TILE_ATTRIBUTION
    return shown


def field_map(game: Game, *, for_players: bool = False) -> FieldMap:
    fitted = game.map_picture and game.map_corners
    areas = list(game.areas.all())
    shown: FieldMap = {
        "tileUrl": settings.TILE_URL if game.show_tiles else "",
        "picture": {"url": game.map_picture.url, "corners": game.map_corners} if fitted else None,
        "areas": [show_area(area) for area in areas if not (for_players and area.kind in FOR_GMS)],
    }
    if shown["tileUrl"] and settings.TILE_ATTRIBUTION:
        shown["tileAttribution"] = settings.TILE_ATTRIBUTION
    if game.center_latitude is not None and game.center_longitude is not None:
        shown["center"] = [game.center_latitude, game.center_longitude]
    if facts := game.base_map:
        shown["baseMap"] = {
            "url": f"/maps/{game.pk}/{facts['key']}/",
            "attribution": facts["attribution"],
            "maxZoom": facts["maxZoom"],
            "extent": facts["extent"],
            "reach": facts["reach"],
            "box": "-".join(map(str, download_box(areas))),
        }
    return shown
