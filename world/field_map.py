"""What every map of a game draws beneath its markers."""

from django.conf import settings
from typing_extensions import TypedDict

from world.models import Game


class MapPicture(TypedDict):
    url: str
    corners: list[list[float]]


class FieldMap(TypedDict):
    tileUrl: str
    picture: MapPicture | None


def field_map(game: Game) -> FieldMap:
    fitted = game.map_picture and game.map_corners
    return {
        "tileUrl": settings.TILE_URL if game.show_tiles else "",
        "picture": {"url": game.map_picture.url, "corners": game.map_corners} if fitted else None,
    }
