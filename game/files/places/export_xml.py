"""Writes a game's places as KML or GPX."""

import re
from xml.sax.saxutils import escape

from game.files.places.export import Properties, Ring, areas, as_text, points
from world.models import Game

# XML 1.0 has no way to write these.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_kml(game: Game) -> bytes:
    lines = ['<kml xmlns="http://www.opengis.net/kml/2.2"><Document>', _tag("name", str(game))]
    for area in areas(game):
        polygons = "".join(map(_polygon, area.polygons))
        geometry = polygons if len(area.polygons) == 1 else f"<MultiGeometry>{polygons}</MultiGeometry>"
        lines.append(_placemark(area.properties, geometry))
    for place, properties in points(game):
        lines.append(
            _placemark(properties, f"<Point>{_coordinates([[place.longitude, place.latitude]])}</Point>")
        )
    return _document([*lines, "</Document></kml>"])


def write_gpx(game: Game) -> bytes:
    lines = [
        '<gpx version="1.1" creator="Zonekeeper" xmlns="http://www.topografix.com/GPX/1/1"'
        ' xmlns:zk="urn:zonekeeper:places">'
    ]
    for place, properties in points(game):
        lines.append(f"<wpt {_position(place.longitude, place.latitude)}>{_details(properties)}</wpt>")
    for area in areas(game):
        # A route has no holes or parts: a GPS unit gets the first outer ring, and an import the WKT.
        route = "".join(f"<rtept {_position(*corner)}/>" for corner in area.polygons[0][0])
        lines.append(f"<rte>{_details(area.properties | {'wkt': area.wkt})}{route}</rte>")
    return _document([*lines, "</gpx>"])


def _placemark(properties: Properties, geometry: str) -> str:
    data = "".join(f'<Data name="{name}">{_tag("value", value)}</Data>' for name, value in properties.items())
    title = _tag("name", properties["name"])
    return f"<Placemark>{title}<ExtendedData>{data}</ExtendedData>{geometry}</Placemark>"


def _polygon(rings: list[Ring]) -> str:
    outer, *holes = (f"<LinearRing>{_coordinates(ring)}</LinearRing>" for ring in rings)
    inner = "".join(f"<innerBoundaryIs>{hole}</innerBoundaryIs>" for hole in holes)
    return f"<Polygon><outerBoundaryIs>{outer}</outerBoundaryIs>{inner}</Polygon>"


def _coordinates(ring: Ring) -> str:
    return _tag("coordinates", " ".join(f"{as_text(x)},{as_text(y)}" for x, y in ring))


def _position(longitude: float, latitude: float) -> str:
    return f'lat="{as_text(latitude)}" lon="{as_text(longitude)}"'


def _details(properties: Properties) -> str:
    extensions = "".join(_tag(f"zk:{name}", value) for name, value in properties.items())
    return f"{_tag('name', properties['name'])}<extensions>{extensions}</extensions>"


def _tag(name: str, value: object) -> str:
    text = escape(UNWRITABLE.sub("\ufffd", as_text(value)), {"\r": "&#13;"})
    return f"<{name}>{text}</{name}>"


def _document(lines: list[str]) -> bytes:
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""]).encode()
