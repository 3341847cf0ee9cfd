"""Where players may be sent: inside the boundary, and outside every no-go area."""

import math
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from world.geo.geometry import WGS84, Place, distance, random_place, travel
from world.rules import weights

GeoJson = dict[str, Any]

# Plain tries come first because they are exact and cheap; cutting the shape up is for slivers.
TRIES = 20
CIRCLE_CORNERS = 360
# The nearest allowed point is taken this far in, so that rounding cannot put it back outside.
INSET_METERS = 0.01


class Plane:
    """Metres east and north of an anchor. Linear in degrees, so a polygon's edges stay straight."""

    def __init__(self, anchor: Place) -> None:
        self.anchor = anchor
        latitude = math.radians(anchor.latitude)
        squeeze = 1 - WGS84.es * math.sin(latitude) ** 2
        self._east = math.radians(WGS84.a / math.sqrt(squeeze)) * max(math.cos(latitude), 1e-6)
        self._north = math.radians(WGS84.a * (1 - WGS84.es) / squeeze**1.5)

    def xy(self, longitude: Any, latitude: Any) -> tuple[Any, Any]:
        east = (longitude - self.anchor.longitude + 180) % 360 - 180
        return east * self._east, (latitude - self.anchor.latitude) * self._north

    def point(self, place: Place) -> shapely.Point:
        return shapely.Point(self.xy(place.longitude, place.latitude))

    def place(self, x: float, y: float) -> Place:
        longitude = (self.anchor.longitude + x / self._east + 180) % 360 - 180
        return Place(self.anchor.latitude + y / self._north, longitude)

    def flatten(self, geometry: GeoJson) -> BaseGeometry:
        return shapely.transform(shape(geometry), lambda corners: np.column_stack(self.xy(*corners.T)))


def first_corner(geometry: GeoJson) -> Place:
    longitude, latitude = shapely.get_coordinates(shape(geometry))[0]
    return Place(float(latitude), float(longitude))


def middle_of(geometry: GeoJson) -> Place:
    """A point that is inside, whatever the shape."""
    point = shape(geometry).representative_point()
    return Place(round(point.y, 6), round(point.x, 6))


def circle_around(middle: Place, meters: float) -> GeoJson:
    rim = [travel(middle, degrees, meters) for degrees in range(0, 360, 10)]
    ring = [[round(place.longitude, 7), round(place.latitude, 7)] for place in (*rim, rim[0])]
    return {"type": "Polygon", "coordinates": [ring]}


class Ground:
    def __init__(
        self,
        boundaries: Sequence[GeoJson] = (),
        no_go: Sequence[GeoJson] = (),
        zones: Mapping[str, GeoJson] | None = None,
    ) -> None:
        self.has_boundary = bool(boundaries)
        self.is_limited = bool(boundaries or no_go)
        outlines = [*boundaries, *no_go, *(zones or {}).values()]
        self.plane = Plane(first_corner(outlines[0]) if outlines else Place(0, 0))
        self._inside = self._union(boundaries) if boundaries else shapely.box(-1e8, -1e8, 1e8, 1e8)
        self.allowed = self._inside.difference(self._union(no_go))
        shapely.prepare([self.allowed, self._inside])
        parts = {key: self.allowed.intersection(self._union([zone])) for key, zone in (zones or {}).items()}
        # The allowed part of each zone that has one.
        self.zones = {key: part for key, part in parts.items() if part.area}

    def allows(self, place: Place) -> bool:
        return not self.is_limited or self._covers(self.allowed, place)

    def is_inside_boundary(self, place: Place) -> bool:
        return not self.has_boundary or self._covers(self._inside, place)

    def meters_outside_boundary(self, place: Place) -> float:
        return 0 if self.is_inside_boundary(place) else distance(place, self._nearest(self._inside, place))

    def draw_around(self, origin: Place, radius: float, rng: Random) -> Place:
        """Uniform over the allowed part of the circle; with none, the nearest allowed point."""
        for _try in range(TRIES):
            if self.allows(place := random_place(origin, radius, rng)):
                return place
        rim = (travel(origin, 360 * corner / CIRCLE_CORNERS, radius) for corner in range(CIRCLE_CORNERS))
        circle = shapely.Polygon([self.plane.point(place) for place in rim]) if radius else shapely.Polygon()
        found = _uniform_in(self.allowed.intersection(circle), self.plane, rng)
        return found or self.nearest_allowed(origin)

    def draw_in_zones(self, zone_weights: Mapping[str, int], rng: Random) -> Place | None:
        """A zone by weight, then uniform over its allowed part. None if no zone has one."""
        usable = {key: weight for key, weight in zone_weights.items() if key in self.zones}
        return _uniform_in(self.zones[weights.draw(usable, rng)], self.plane, rng) if usable else None

    def is_in_zones(self, keys: Iterable[str], place: Place) -> bool:
        return any(self._covers(self.zones[key], place) for key in keys if key in self.zones)

    def nearest_allowed(self, place: Place) -> Place:
        inset = self.allowed.buffer(-INSET_METERS)
        return place if inset.is_empty else self._nearest(inset, place)

    def _union(self, geometries: Iterable[GeoJson]) -> BaseGeometry:
        return shapely.union_all([shapely.make_valid(self.plane.flatten(one)) for one in geometries])

    def _covers(self, region: BaseGeometry, place: Place) -> bool:
        return bool(shapely.intersects_xy(region, *self.plane.xy(place.longitude, place.latitude)))

    def _nearest(self, region: BaseGeometry, place: Place) -> Place:
        x, y = shapely.shortest_line(region, self.plane.point(place)).coords[0]
        return self.plane.place(x, y)


ANYWHERE = Ground()


def _uniform_in(region: BaseGeometry, plane: Plane, rng: Random) -> Place | None:
    if not region.area:
        return None
    triangles = list(shapely.get_parts(shapely.constrained_delaunay_triangles(region)))
    (triangle,) = rng.choices(triangles, [triangle.area for triangle in triangles])
    low, high = sorted((rng.random(), rng.random()))
    x, y = np.array([low, high - low, 1 - high]) @ shapely.get_coordinates(triangle)[:3]
    return plane.place(float(x), float(y))
