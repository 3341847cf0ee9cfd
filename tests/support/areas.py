from tests.support.factories import HERE
from world.areas.actions import save_area
from world.geo.ground import Plane
from world.models import Area


def ring(west, south, east, north, around=HERE):
    """In metres from `around`."""
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    return [list(reversed(Plane(around).place(*corner))) for corner in corners]


def box(*sides, around=HERE):
    return {"type": "Polygon", "coordinates": [ring(*sides, around=around)]}


def make_area(game, kind, *sides, **values):
    return save_area(area=Area(game=game), kind=kind, geometry=box(*sides), **values)
