"""Places and distances on the WGS84 ellipsoid."""

import math
from random import Random
from typing import NamedTuple

from pyproj import Geod

WGS84 = Geod(ellps="WGS84")

Vector = tuple[float, float, float]


class Place(NamedTuple):
    latitude: float
    longitude: float


def distance(a: Place, b: Place) -> float:
    """Geodesic metres."""
    return float(WGS84.inv(a.longitude, a.latitude, b.longitude, b.latitude)[2])


def travel(start: Place, bearing: float, meters: float) -> Place:
    longitude, latitude, _back = WGS84.fwd(start.longitude, start.latitude, bearing, meters)
    return Place(latitude, longitude)


def random_place(center: Place, radius: float, rng: Random, *, inner_radius: float = 0) -> Place:
    """Uniform by area over a disc, or over a ring."""
    if radius <= 0:
        return center
    return travel(center, rng.uniform(0, 360), math.sqrt(rng.uniform(inner_radius**2, radius**2)))


def to_vector(place: Place) -> Vector:
    """Earth-centred metres.

    Up to a kilometre apart, `math.dist` of two vectors is their geodesic distance to within
    a hundredth of a millimetre. It is far cheaper, and has no date line.
    """
    latitude, longitude = math.radians(place.latitude), math.radians(place.longitude)
    normal = WGS84.a / math.sqrt(1 - WGS84.es * math.sin(latitude) ** 2)
    across = normal * math.cos(latitude)
    return (
        across * math.cos(longitude),
        across * math.sin(longitude),
        normal * (1 - WGS84.es) * math.sin(latitude),
    )
