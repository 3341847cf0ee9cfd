"""Makes an outline of what a GPS recorded: closed, not crossing itself, and with few enough corners."""

import shapely
from django.utils.translation import gettext as _
from shapely.ops import substring

from world.geo.geometry import Place, distance
from world.geo.ground import Plane
from world.models.areas import MAX_CORNERS

Ring = list[Place]

# Ends this near each other were meant to meet.
GAP_METERS = 50
# How much of a walk, at each end, may be the way to the fence or an overlap.
_END_SHARE = 0.1
# A thinner loop is a way there and back.
_MIN_WIDTH_METERS = 10
# With more than the rest in side loops, nobody can tell which area was meant.
_MAIN_SHARE = 0.95
# A line this many times as long as the way around it is a scribble, and very slow to untangle.
_MAX_WINDING = 5
_TOLERANCES = [0.25 * 2**step for step in range(9)]
_SIMPLIFIED_CORNERS = 2000


def close_walk(path: Ring) -> tuple[Ring, list[str]] | None:
    """The ring and what was done to it. None if the path goes around no one area."""
    plane = Plane(path[0])
    line = _line(path, plane)
    reach = _END_SHARE * line.length
    if distance(path[0], path[-1]) <= min(GAP_METERS, reach):
        note = _("Its ends were %(meters).1f m apart, so it was closed.")
        notes = [note % {"meters": distance(path[0], path[-1])}]
    else:
        head, tail = substring(line, 0, reach), substring(line, -reach, line.length)
        if not head.distance(tail) <= min(GAP_METERS, reach):
            return None
        start, end = shapely.points(shapely.shortest_line(head, tail).coords)
        line = substring(line, head.project(start), line.length - reach + tail.project(end))
        path = _places(line, plane)
        notes = [_("It was closed where it meets itself, and its loose ends were cut off.")]
    if len(set(path)) < 3:
        return None
    ring = [*path, path[0]]
    if crosses_itself(ring):
        if (mended := untangle(ring)) is None:
            return None
        ring = mended
        notes.append(mended_note())
    area = shapely.Polygon(_line(ring, plane))
    return (ring, notes) if 4 * area.area >= _MIN_WIDTH_METERS * area.length else None


def mended_note() -> str:
    return _("It crossed itself a little, and was mended.")


def crosses_itself(ring: Ring) -> bool:
    return not _line(ring, Plane(ring[0])).is_simple


def untangle(ring: Ring) -> Ring | None:
    """The ring without its small loops. None if they are not small."""
    plane = Plane(ring[0])
    line = _line(ring, plane)
    # Standing still leaves a knot of fixes, whose crossings are too many to work through.
    for tolerance in (1, 2, 4, 8):
        if len(line.coords) > _SIMPLIFIED_CORNERS:
            line = line.simplify(tolerance, preserve_topology=False)
    if not 4 <= len(line.coords) <= MAX_CORNERS or line.length > _MAX_WINDING * line.convex_hull.length:
        return None
    whole = shapely.make_valid(shapely.Polygon(line), method="structure", keep_collapsed=False)
    if not whole.area:
        return None
    # Opening it by a hair parts what only touches, which rounding to degrees could cross again.
    parts = shapely.get_parts(whole.buffer(-0.01, join_style="mitre").buffer(0.01, join_style="mitre"))
    main = max(parts, key=lambda part: part.area, default=None)
    if main is None or main.area < _MAIN_SHARE * whole.area:
        return None
    mended = _places(main.exterior, plane)
    return None if crosses_itself(mended) else mended


def simplify(polygons: list[list[Ring]]) -> tuple[list[list[Ring]], list[str]]:
    """Only an area with more corners than are allowed is changed."""
    before = sum(len(ring) for rings in polygons for ring in rings)
    if before <= MAX_CORNERS or 4 * sum(map(len, polygons)) > MAX_CORNERS:
        return polygons, []
    plane = Plane(polygons[0][0][0])
    flat = ([_line(ring, plane).coords for ring in rings] for rings in polygons)
    area = shapely.MultiPolygon([(outer, holes) for outer, *holes in flat])
    if not area.is_valid:
        return polygons, []
    for tolerance in _TOLERANCES:
        simple = area.simplify(tolerance)
        if (after := int(shapely.get_num_coordinates(simple))) <= MAX_CORNERS:
            note = _("It was simplified from %(before)s to %(after)s corners, within %(meters)s m.")
            return (
                [[_places(ring, plane) for ring in shapely.get_rings(p)] for p in shapely.get_parts(simple)],
                [note % {"before": before, "after": after, "meters": f"{tolerance:g}"}],
            )
    return polygons, []


def _line(path: Ring, plane: Plane) -> shapely.LineString:
    return shapely.LineString([plane.xy(longitude, latitude) for latitude, longitude in path])


def _places(line: shapely.LineString, plane: Plane) -> Ring:
    return [plane.place(x, y) for x, y in line.coords]
