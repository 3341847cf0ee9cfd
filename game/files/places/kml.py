"""Reads KML and KMZ, as Google Earth and My Maps write them."""

from collections import Counter
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from game.files.places.archives import open_archive
from game.files.places.collector import Collector, label
from game.files.places.parts import Parts
from game.files.places.projection import from_degrees
from game.files.places.values import BadValue
from game.files.places.vocabulary import fields_of
from game.files.places.xml_records import read_records
from world.files.checking import shown
from world.files.text import File
from world.geo.geometry import Place

_RECORDS = {"Placemark", "NetworkLink", "GroundOverlay", "PhotoOverlay"}


def read_kml(file: File, collector: Collector) -> None:
    # Earth saves KMZ by default, and people rename it.
    if file.content.startswith(b"PK\x03\x04"):
        read_kmz(file, collector)
    else:
        reader = _Reader(collector)
        reader.read(file)
        reader.finish()


def read_kmz(file: File, collector: Collector) -> None:
    reader = _Reader(collector)
    with open_archive(file, collector) as archive:
        members = [
            member
            for member in archive.infolist()
            if member.filename.lower().endswith(".kml") and not member.filename.startswith("__MACOSX/")
        ]
        if not members:
            collector.refuse("", _("there is no KML file in it."))
        for member in members:
            reader.prefix = f"{label(member.filename)}, " if len(members) > 1 else ""
            reader.read(file._replace(content=archive.read(member)))
    reader.finish()


class _Reader:
    def __init__(self, collector: Collector) -> None:
        self.collector = collector
        self.prefix = ""
        self.counts: Counter[str] = Counter()
        self.word, self.empty = _("placemark %(number)s"), _("a placemark with no position")

    def read(self, file: File) -> None:
        read_records(file, self.collector, "kml", _RECORDS, self._record)

    def finish(self) -> None:
        if self.counts["NetworkLink"] and not self.counts["Placemark"]:
            self.collector.refuse(
                "",
                _(
                    "it holds only a network link, which is never fetched. "
                    "Export the map again with its data, not as a link that keeps it up to date."
                ),
            )

    def _record(self, element: Element) -> None:
        kind = "overlay" if element.tag.endswith("Overlay") else element.tag
        self.counts[kind] += 1
        number = {"number": self.counts[kind]}
        name = element.findtext("name", "")
        if kind == "NetworkLink":
            where = self.prefix + _("link %(number)s") % number
            self.collector.leave_out(where, _("a network link, which is never fetched"), name)
        elif kind == "overlay":
            self.collector.leave_out(self.prefix + _("overlay %(number)s") % number, _("a picture"), name)
        else:
            where = self.prefix + self.word % number
            with self.collector.reading(where, name):
                parts = Parts()
                _add_geometries(element, parts)
                parts.hand_over(where, _fields(element, name), self.collector, self.empty)


def _fields(placemark: Element, name: str) -> dict[str, str]:
    data = {item.get("name", ""): item.findtext("value", "") for item in placemark.iter("Data")}
    data |= {item.get("name", ""): item.text or "" for item in placemark.iter("SimpleData")}
    fields = fields_of(data)
    # Renaming a placemark in Earth leaves its data as it was. Our export may label a nameless place.
    if name.strip() and not ("zonekeeper_role" in fields and fields.get("name") == ""):
        fields["name"] = name
    return fields


def _add_geometries(parent: Element, parts: Parts) -> None:
    for child in parent:
        if child.tag == "MultiGeometry":
            _add_geometries(child, parts)
        elif child.tag == "Point":
            places = _places(child)
            if len(places) > 1:
                raise BadValue(_("a point has one position: longitude,latitude with decimal points."))
            parts.points += places
        elif child.tag == "LineString":
            parts.add_path(_places(child), _("an open path"))
        elif child.tag == "LinearRing":
            parts.add_polygon([_places(child)])
        elif child.tag == "Polygon":
            outer = child.findall("outerBoundaryIs/LinearRing")
            if len(outer) != 1 and any(map(_places, child.iter("LinearRing"))):
                raise BadValue(_("a polygon needs exactly one outer boundary."))
            parts.add_polygon([_places(ring) for ring in outer + child.findall("innerBoundaryIs/LinearRing")])
        elif child.tag in ("Track", "MultiTrack"):
            fixes = (",".join((fix.text or "").split()) for fix in child.iter("coord"))
            parts.add_track([_place(fix) for fix in fixes if fix], _("a track"))
        elif child.tag == "Model":
            parts.unused.append(_("a 3D model"))


def _places(geometry: Element) -> list[Place]:
    text = " ".join(geometry.findtext("coordinates", "").split())
    return [_place(item) for item in text.replace(", ", ",").replace(" ,", ",").split()]


def _place(text: str) -> Place:
    try:
        numbers = [float(number) for number in text.removesuffix(",").split(",", 3)]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 3) or "_" in text:
        raise BadValue(_("%(value)s is not longitude,latitude with decimal points.") % {"value": shown(text)})
    return from_degrees(numbers[0], numbers[1])
