"""Writes a game's places as GeoJSON or CSV."""

import csv
import io
import json

from game.files.places.export import Properties, areas, as_text, points, property_names
from world.files.spreadsheets import guard
from world.geo.ground import GeoJson
from world.models import Game


def write_geojson(game: Game) -> bytes:
    def feature(geometry: GeoJson, properties: Properties) -> str:
        return json.dumps(
            {"type": "Feature", "geometry": geometry, "properties": properties}, ensure_ascii=False
        )

    features = [feature(area.geometry, area.properties) for area in areas(game)]
    for place, properties in points(game):
        features.append(
            feature({"type": "Point", "coordinates": [place.longitude, place.latitude]}, properties)
        )
    return ('{"type": "FeatureCollection", "features": [\n' + ",\n".join(features) + "\n]}\n").encode()


def write_csv(game: Game) -> bytes:
    def cells(properties: Properties) -> dict[str, str]:
        return {name: as_text(guard(value)) for name, value in properties.items()}

    text = io.StringIO()
    # All quoted, so that a spreadsheet that splits at semicolons finds no cell inside a name.
    table = csv.DictWriter(text, [*property_names(), "latitude", "longitude", "wkt"], quoting=csv.QUOTE_ALL)
    table.writeheader()
    for place, properties in points(game):
        table.writerow(cells(properties) | {axis: as_text(value) for axis, value in place._asdict().items()})
    for area in areas(game):
        table.writerow(cells(area.properties) | {"wkt": area.wkt})
    # Without the mark, Excel reads it in the local code page.
    return text.getvalue().encode("utf-8-sig")
