"""Small MBTiles and KMZ files around the tests' usual spot."""

import sqlite3
from contextlib import closing
from io import BytesIO
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from world.maps.grid import project

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
TABLE = "CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)"


def encoded(image, kind="PNG"):
    content = BytesIO()
    image.save(content, kind)
    return content.getvalue()


def plain(colour, kind="PNG"):
    return encoded(Image.new("RGB", (256, 256), colour), kind)


def noise():
    return encoded(Image.frombytes("L", (256, 256), Random(1).randbytes(256 * 256)))


def quarters():
    """Clockwise from the top left: red, green, blue, white."""
    image = Image.new("RGB", (400, 400), WHITE)
    for colour, left, top in ((RED, 0, 0), (GREEN, 200, 0), (BLUE, 200, 200)):
        image.paste(colour, (left, top, left + 200, top + 200))
    return encoded(image)


def tile_at(latitude, longitude, zoom):
    return zoom, *(int(part * 2**zoom) for part in project(latitude, longitude))


def mbtiles(tiles, script="", **metadata):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(TABLE)
        rows = [(zoom, x, 2**zoom - 1 - y, data) for (zoom, x, y), data in tiles.items()]
        database.executemany("INSERT INTO tiles VALUES (?, ?, ?, ?)", rows)
        if metadata:
            database.execute("CREATE TABLE metadata (name, value)")
            database.executemany("INSERT INTO metadata VALUES (?, ?)", metadata.items())
        database.executescript(script)
        database.commit()
        return database.serialize()


def overlay(href, inside):
    return f"<GroundOverlay><Icon><href>{href}</href></Icon>{inside}</GroundOverlay>"


def box(north=50.005, south=49.995, east=30.008, west=29.992, rotation=0):
    sides = f"<north>{north}</north><south>{south}</south><east>{east}</east><west>{west}</west>"
    return f"<LatLonBox>{sides}<rotation>{rotation}</rotation></LatLonBox>"


def kmz(body, files=None):
    content = BytesIO()
    spaces = 'xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2"'
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", f"<kml {spaces}><Folder>{body}</Folder></kml>")
        for name, data in (files or {}).items():
            archive.writestr(name, data)
    return content.getvalue()
