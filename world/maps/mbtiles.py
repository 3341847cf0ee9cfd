"""Reads raster MBTiles. The file is a stranger's database, so it is asked once, within limits."""

import html
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from time import monotonic
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.html import strip_tags
from django.utils.translation import gettext as _

from world.maps import store
from world.maps.grid import DEEPEST_ZOOM, project

SIGNATURE = b"SQLite format 3\0"
MAX_TILES = 1_000_000
MAX_TILE_BYTES = 8 * 1024 * 1024
# A view may name one picture many times.
MAX_UNPACKED_BYTES = 1024 * 1024 * 1024
MAX_SECONDS = 120
_ALLOWED = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)


def read(path: Path, writer: store.Writer) -> str:
    """Returns the map's attribution."""
    if _is_cut_short(path):
        raise ValidationError(_("It is cut short. Copy or export it again."))
    with closing(store.open_read_only(path)) as database:
        _guard(database)
        metadata = _metadata(database)
        from_north = _counts_from_north(database, metadata)
        size, zooms = 0, set()
        for count, (zoom, x, row, data) in enumerate(_rows(database), 1):
            _check(zoom, x, row, data, metadata)
            size += len(data)
            if count > MAX_TILES or size > MAX_UNPACKED_BYTES:
                raise ValidationError(
                    _("It holds over a million tiles, or over 1 GB. Export a smaller area.")
                )
            if zoom not in zooms:
                zooms.add(zoom)
                store.decode(data)
            writer.put(zoom, x, row if from_north else 2**zoom - 1 - row, data)
    attribution = html.unescape(strip_tags(metadata.get("attribution", "").replace("\0", " ")))
    return " ".join(attribution.split())[:300]


def _is_cut_short(path: Path) -> bool:
    """SQLite reads the missing end of a page as zeros, and would drop its tiles in silence."""
    with path.open("rb") as file:
        page_bytes = int.from_bytes(file.read(18)[16:], "big")
    return path.stat().st_size % (65536 if page_bytes <= 1 else page_bytes) != 0


def _guard(database: sqlite3.Connection) -> None:
    deadline = monotonic() + MAX_SECONDS
    database.text_factory = lambda text: text.decode(errors="replace")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_TILE_BYTES)
    database.execute("PRAGMA trusted_schema = OFF")
    database.set_authorizer(
        lambda act, *_names: sqlite3.SQLITE_OK if act in _ALLOWED else sqlite3.SQLITE_DENY
    )
    database.set_progress_handler(lambda: monotonic() > deadline, 1000)


def _metadata(database: sqlite3.Connection) -> dict[str, str]:
    """Often missing or wrong, so zooms, bounds and format are taken from the tiles themselves."""
    names = "'attribution', 'bounds', 'format', 'scheme'"
    query = f"SELECT name, value FROM metadata WHERE name IN ({names}) LIMIT 10"
    try:
        return {name: value[:1000] for name, value in database.execute(query) if isinstance(value, str)}
    except sqlite3.Error:
        return {}


def _counts_from_north(database: sqlite3.Connection, metadata: dict[str, str]) -> bool:
    """A wrong `scheme` mirrors the map at the equator, so `bounds` decide if they fit one way far better."""
    said = metadata.get("scheme", "").strip().lower() == "xyz"
    query = (
        "SELECT CAST(zoom_level AS INT), min(CAST(tile_row AS INT)), max(CAST(tile_row AS INT)) + 1 "
        f"FROM tiles GROUP BY 1 HAVING CAST(zoom_level AS INT) BETWEEN 0 AND {DEEPEST_ZOOM} ORDER BY 1 DESC"
    )
    try:
        _west, south, _east, north = map(float, metadata["bounds"].split(","))
        zoom, *rows = database.execute(query).fetchone()
        first, last = (row / 2**zoom for row in rows)
    except (KeyError, ValueError, TypeError, sqlite3.Error):
        return said
    top, bottom = sorted(project(latitude, 0)[1] for latitude in (north, south))
    miss = {True: abs(first - top) + abs(last - bottom), False: abs(1 - last - top) + abs(1 - first - bottom)}
    # Bounds of 0,0,0,0 or of the whole world miss both ways alike.
    return not said if miss[not said] < miss[said] / 2 else said


def _rows(database: sqlite3.Connection) -> Iterator[Any]:
    query = (
        "SELECT CAST(zoom_level AS INT), CAST(tile_column AS INT), CAST(tile_row AS INT), tile_data "
        "FROM tiles WHERE length(tile_data) > 0"
    )
    try:
        yield from database.execute(query)
    except sqlite3.Error as error:
        raise ValidationError(
            _("Its tiles cannot be read: it is damaged, or is not MBTiles (%(cause)s).") % {"cause": error}
        ) from error


def _check(zoom: Any, x: Any, row: Any, data: Any, metadata: dict[str, str]) -> None:
    where = {"tile": f"{zoom}/{x}/{row}"}
    if not (isinstance(data, bytes) and store.media_type(data)):
        if metadata.get("format") in ("pbf", "mvt") or _is_vector(data):
            raise ValidationError(_("It holds vector tiles. Export the map as raster tiles: PNG or JPEG."))
        raise ValidationError(_("Tile %(tile)s is not a PNG, JPEG or WebP picture.") % where)
    if None in (zoom, x, row) or not (0 <= zoom <= DEEPEST_ZOOM and 0 <= x < 2**zoom and 0 <= row < 2**zoom):
        raise ValidationError(_("Tile %(tile)s is off the world. Export the map in Web Mercator.") % where)


def _is_vector(data: Any) -> bool:
    return isinstance(data, bytes) and data.startswith((b"\x1f\x8b", b"\x1a"))
