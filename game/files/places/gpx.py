"""Reads GPX: waypoints are points, and closed routes and tracks are areas."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from game.files.places.collector import Collector
from game.files.places.parts import Parts
from game.files.places.projection import from_degrees
from game.files.places.vocabulary import fields_of
from game.files.places.xml_records import read_records
from world.files.text import File
from world.geo.coordinates import parse_coordinate
from world.geo.geometry import Place

# What devices and geocaching sites write as the kind of a waypoint.
_DEVICE_TYPE = re.compile(r"user|geocache(?: found)?|(?:geocache|waypoint)(?: found)?\|.*", re.IGNORECASE)


def read_gpx(file: File, collector: Collector) -> None:
    words = {"wpt": _("waypoint %(number)s"), "rte": _("route %(number)s"), "trk": _("track %(number)s")}
    left_out = {"wpt": _("a waypoint with no position"), "rte": _("a route"), "trk": _("a track")}
    counts: Counter[str] = Counter()

    def record(element: Element) -> None:
        counts[element.tag] += 1
        where, what = words[element.tag] % {"number": counts[element.tag]}, left_out[element.tag]
        with collector.reading(where, element.findtext("name", "")):
            fields, parts = _fields(element), Parts()
            if element.tag == "wpt":
                if element.get("lat") or element.get("lon"):
                    parts.points.append(_place(element))
            elif wkt := fields.get("wkt", "").strip():
                # A route cannot have holes, so our export carries the exact outline beside it.
                parts.add_wkt(wkt, from_degrees)
            elif element.tag == "trk":
                parts.add_track([_place(point) for point in element.iter("trkpt")], what)
            else:
                parts.add_path([_place(point) for point in element.iter("rtept")], what)
            parts.hand_over(where, fields, collector, what)

    read_records(file, collector, "gpx", words, record)


def _fields(element: Element) -> dict[str, str]:
    fields = {key: element.findtext(key, "") for key in ("name", "type")}
    given = fields_of({child.tag: child.text or "" for child in element.iterfind("extensions/*")})
    if "zonekeeper_role" in given:
        return fields | given
    kind = fields["type"].strip()
    if _DEVICE_TYPE.fullmatch(kind):
        fields["type"] = ""
    # A geocache's own name is its code.
    title = element.findtext(".//cache/name", "").strip()
    if not title and kind.lower().startswith("geocache"):
        title = element.findtext("urlname", "").strip()
    fields["name"] = title or fields["name"]
    return given | _with_text(fields)


def _with_text(fields: dict[str, str]) -> dict[str, str]:
    return {key: text for key, text in fields.items() if text}


def _place(element: Element) -> Place:
    return Place(
        parse_coordinate(element.get("lat", ""), "latitude"),
        parse_coordinate(element.get("lon", ""), "longitude"),
    )
