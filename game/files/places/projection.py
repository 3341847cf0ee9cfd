"""Turns an x and a y into a place, from degrees or from a named coordinate system."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _

from game.files.places.collector import Collector
from game.files.places.values import BadValue
from game.files.places.wording import with_flag
from world.files.checking import shown
from world.geo.coordinates import in_range
from world.geo.geometry import Place

Locate = Callable[[float, float], Place]

# Only codes: PROJ's own syntax could name files to open.
_CODE = re.compile(r"(?:^|(EPSG|ESRI)(?::[\d.]*:|/[\d.]+/|:| ))\s*([0-9]{4,6})$", re.IGNORECASE)
# Countries use one zone well beyond its edge.
_MARGIN_DEGREES = 10


def from_degrees(x: float, y: float) -> Place:
    if abs(x) > 360 and abs(y) > 360:
        problem = _("%(x).10g, %(y).10g are not degrees. For a table or GeoJSON, give the projected system.")
        raise BadValue(with_flag(problem % {"x": x, "y": y}, "--crs EPSG:25832"))
    return Place(in_range(y, "latitude"), in_range(x, "longitude"))


def locator(name: str, collector: Collector) -> Locate:
    name = name.strip()
    if not name or re.search(r"(CRS:?84|^WGS ?84)$", name, re.IGNORECASE):
        return from_degrees
    match = _CODE.search(name) if len(name) < 200 else None
    code = f"{(match[1] or 'EPSG').upper()}:{match[2]}" if match else ""
    if code in ("EPSG:4326", "EPSG:4979"):
        return from_degrees
    locate = _converter(code) if code else None
    if locate is None:
        collector.refuse(
            "",
            _("%(crs)s is no known coordinate system. Name it like EPSG:25832.") % {"crs": shown(name)},
        )
    collector.note(_("Converted from %(crs)s.") % {"crs": code})
    return locate


def _converter(code: str) -> Locate | None:
    from pyproj import CRS, Transformer, network
    from pyproj.exceptions import ProjError

    network.set_network_enabled(False)
    try:
        crs = CRS.from_user_input(code)
        transformer = Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    except ProjError:
        return None
    projected = crs.is_projected
    if not (projected or crs.is_geographic):
        return None
    west, south, east, north = crs.area_of_use.bounds if crs.area_of_use else (-180, -90, 180, 90)
    width = east - west if east > west else east - west + 360

    def locate(x: float, y: float) -> Place:
        if projected and abs(x) <= 180 and abs(y) <= 90:
            problem = _("%(x).10g, %(y).10g look like degrees, not like %(crs)s.")
        else:
            longitude, latitude = transformer.transform(x, y)
            if (
                south - _MARGIN_DEGREES <= latitude <= north + _MARGIN_DEGREES
                and (longitude - west + _MARGIN_DEGREES) % 360 <= width + 2 * _MARGIN_DEGREES
            ):
                return from_degrees(longitude, latitude)
            problem = _("%(x).10g, %(y).10g lie outside %(crs)s. Check the system, and that x is east.")
        raise BadValue(problem % {"x": x, "y": y, "crs": code})

    return locate
