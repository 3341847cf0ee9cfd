"""Sorts the geometry of one feature into points, an area and what is left out."""

import re
import warnings
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import shapely
from django.utils.translation import gettext as _
from shapely.errors import ShapelyError
from shapely.geometry import mapping

from game.files.places.collector import MAX_DEPTH, MAX_POINTS, NOWHERE, Collector, Fields, label
from game.files.places.outlines import Ring, close_walk, crosses_itself, mended_note, simplify, untangle
from game.files.places.projection import Locate
from game.files.places.values import BadValue, read_number
from world.files.checking import shown
from world.geo.geometry import Place

WKT_START = re.compile(
    r"(?:SRID=([0-9]+);\s*)?(?=(?:(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)"
    r"\s*(?:[ZM]{1,2}\s*)?(?:\(|EMPTY))",
    re.IGNORECASE,
)
_WKT_POINT = re.compile(r"POINT ?\((-?[0-9]+\.[0-9]+) (-?[0-9]+\.[0-9]+)\)")


@dataclass
class Parts:
    points: list[Place] = field(default_factory=list)
    polygons: list[list[Ring]] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    # What was changed to make an area of it.
    repairs: list[str] = field(default_factory=list)

    def add_polygon(self, rings: list[Ring]) -> None:
        if not any(rings):
            self.unused.append(_("an empty polygon"))
            return
        rings = [rings[0], *filter(None, rings[1:])]
        if any(len(set(ring)) < 3 for ring in rings):
            raise BadValue(_("an outline needs at least three different corners."))
        closed = (ring if ring[0] == ring[-1] else [*ring, ring[0]] for ring in rings)
        self.polygons.append([self._mended(ring) for ring in closed])

    def add_path(self, path: list[Place], what: str) -> None:
        if len(set(path)) < 3:
            self.unused.append(what)
        elif path[0] == path[-1]:
            self.add_polygon([path])
        elif walk := close_walk(path):
            self.polygons.append([walk[0]])
            self.repairs += walk[1]
        else:
            self.unused.append(what)

    def add_track(self, fixes: list[Place], what: str) -> None:
        path = [fix for fix in fixes if fix != NOWHERE]
        if len(path) < len(fixes):
            self.repairs.append(_("Its points at 0, 0 were left out."))
        self.add_path(path, what)

    def _mended(self, ring: Ring) -> Ring:
        """One that is past mending stays as it is, for the import to refuse."""
        if crosses_itself(ring) and (mended := untangle(ring)):
            self.repairs.append(mended_note())
            return mended
        return ring

    def add_geojson(self, geometry: Any, locate: Locate, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise _too_deep()
        if not isinstance(geometry, dict):
            raise BadValue(_("%(value)s is not a geometry.") % {"value": shown(geometry)})
        kind = str(geometry.get("type")).lower()
        if kind == "geometrycollection":
            for member in _items(geometry.get("geometries")):
                self.add_geojson(member, locate, depth + 1)
            return
        single = kind.removeprefix("multi")
        if single not in ("point", "linestring", "polygon"):
            raise BadValue(_("%(value)s is not a geometry.") % {"value": shown(geometry.get("type"))})
        coordinates = _items(geometry.get("coordinates"))
        # One more than the limit is enough for the collector to refuse it.
        members = [coordinates] if single == kind else coordinates[: MAX_POINTS + 1]
        if len(members) > MAX_POINTS and single != "point":
            raise BadValue(_("it has more than %(limit)s parts.") % {"limit": f"{MAX_POINTS:,}"})
        for member in filter(_items, members):
            if single == "point":
                self.points.append(_position(member, locate))
            elif single == "linestring":
                self.add_path([_position(item, locate) for item in member], _("an open path"))
            else:
                self.add_polygon([[_position(item, locate) for item in _items(ring)] for ring in member])

    def add_wkt(self, text: str, locate: Locate) -> None:
        if point := _WKT_POINT.fullmatch(text):
            self.points.append(locate(float(point[1]), float(point[2])))
            return
        # GEOS parses by recursion, and would overflow the stack.
        steps = (1 if bracket == "(" else -1 for bracket in re.findall(r"[()]", text))
        if any(depth > MAX_DEPTH for depth in accumulate(steps)):
            raise _too_deep()
        try:
            with warnings.catch_warnings():
                # A number that overflows is reported below, as out of range.
                warnings.simplefilter("ignore", RuntimeWarning)
                geometry = mapping(shapely.from_wkt(" ".join(text.split())))
        except (ShapelyError, NotImplementedError, ValueError) as error:
            raise BadValue(
                _("%(value)s is not WKT. Write it like POINT (30.456 50.123), longitude first.")
                % {"value": shown(text)}
            ) from error
        self.add_geojson(geometry, locate)

    def hand_over(self, where: str, fields: Fields, collector: Collector, if_empty: str) -> None:
        if len(self.points) > MAX_POINTS:
            collector.refuse_count()
        for place in self.points:
            collector.point(where, place, fields)
        if self.polygons:
            self._hand_over_area(where, fields, collector)
        for what in self.unused or ([] if self.points or self.polygons else [if_empty]):
            collector.leave_out(where, what, fields.get("name", ""))

    def _hand_over_area(self, where: str, fields: Fields, collector: Collector) -> None:
        polygons, notes = simplify(self.polygons)
        corners = [[[[lng, lat] for lat, lng in ring] for ring in rings] for rings in polygons]
        if len(corners) == 1:
            collector.shape(where, {"type": "Polygon", "coordinates": corners[0]}, fields)
        else:
            collector.shape(where, {"type": "MultiPolygon", "coordinates": corners}, fields)
        if repairs := " ".join(dict.fromkeys(self.repairs + notes)):
            name = label(fields.get("name", ""))
            collector.note(f"{where} ({name}): {repairs}" if name else f"{where}: {repairs}")


def _too_deep() -> BadValue:
    return BadValue(_("it is nested more than %(limit)s levels deep.") % {"limit": MAX_DEPTH})


def _items(value: Any) -> list[Any] | tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise BadValue(_("a list of coordinates is expected, not %(value)s.") % {"value": shown(value)})
    return value


def _position(value: Any, locate: Locate) -> Place:
    numbers = _items(value)
    # [8,5678, 47,1234] is two numbers with decimal commas, not four.
    if not 2 <= len(numbers) <= 4 or (len(numbers) == 4 and all(type(item) is int for item in numbers)):
        raise BadValue(_("a position is [longitude, latitude], with decimal points."))
    x, y = (item if type(item) is float else _number(item) for item in numbers[:2])
    return locate(x, y)


def _number(value: Any) -> float:
    if value is None:
        raise BadValue(_("a coordinate is missing."))
    return read_number(_("a coordinate"), value if isinstance(value, str) else shown(value))
