"""Every uploaded map becomes an SQLite file of tiles, written here and never changed. Clones share it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

from django.conf import settings
from PIL import Image

from world.maps.grid import DEEPEST_ZOOM, TILE_PIXELS, Box, corner_of

FORMATS = ("PNG", "JPEG", "WEBP")
MAX_TILE_PIXELS = 2048
# Small enough to get through on a poor link.
PACK_BYTES = 512 * 1024
PACK_TILES = 100
_IN_BOX = (
    f"x BETWEEN :west >> ({DEEPEST_ZOOM} - z) AND :east >> ({DEEPEST_ZOOM} - z) "
    f"AND y BETWEEN :north >> ({DEEPEST_ZOOM} - z) AND :south >> ({DEEPEST_ZOOM} - z)"
)


def folder() -> Path:
    return Path(settings.MEDIA_ROOT, "maps")


def path_of(key: str) -> Path:
    return folder() / f"{key}.tiles"


def media_type(data: bytes) -> str | None:
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    if data.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    return "image/webp" if data[:4] + data[8:12] == b"RIFFWEBP" else None


def decode(data: bytes) -> Image.Image:
    image = Image.open(BytesIO(data), formats=FORMATS)
    if max(image.size) > MAX_TILE_PIXELS:
        raise ValueError("Too large for a tile.")
    return image.convert("RGBA")


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)


class Writer:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def put(self, zoom: int, x: int, y: int, data: bytes) -> None:
        row = (zoom, x, y, len(data), data)
        self.database.execute("INSERT OR REPLACE INTO tiles VALUES (NULL, ?, ?, ?, ?, ?)", row)

    def picture(self, zoom: int, x: int, y: int) -> Image.Image | None:
        data = _tile(self.database, zoom, x, y)
        return decode(data) if data else None

    def put_picture(self, zoom: int, x: int, y: int, image: Image.Image) -> None:
        least_opaque, most_opaque = image.getchannel("A").getextrema()
        content = BytesIO()
        if least_opaque == 255:
            image.convert("RGB").save(content, "JPEG", quality=88, subsampling=0)
        else:
            image.save(content, "PNG", compress_level=3)
        if most_opaque:
            self.put(zoom, x, y, content.getvalue())

    def finish(self) -> dict[str, Any] | None:
        """Adds the zooms that show the map from afar, and says what it covers. None if it is empty."""
        lowest, highest = self.database.execute("SELECT min(z), max(z) FROM tiles").fetchone()
        if lowest is None:
            return None
        # Coarse zooms often reach much farther than the field.
        facts = {"maxZoom": highest, "extent": self._extent(highest), "reach": self._extent(lowest)}
        for zoom in reversed(range(lowest)):
            self._shrink_into(zoom)
        return facts

    def _extent(self, zoom: int) -> list[list[float]]:
        query = "SELECT min(x), min(y), max(x) + 1, max(y) + 1 FROM tiles WHERE z = ?"
        west, north, east, south = self.database.execute(query, [zoom]).fetchone()
        return [corner_of(zoom, west, north), corner_of(zoom, east, south)]

    def _shrink_into(self, zoom: int) -> None:
        half = TILE_PIXELS // 2
        parents = self.database.execute("SELECT DISTINCT x / 2, y / 2 FROM tiles WHERE z = ?", [zoom + 1])
        for x, y in parents.fetchall():
            image = Image.new("RGBA", (TILE_PIXELS, TILE_PIXELS))
            for right, down in ((0, 0), (1, 0), (0, 1), (1, 1)):
                if part := self.picture(zoom + 1, 2 * x + right, 2 * y + down):
                    image.paste(part.resize((half, half), Image.Resampling.BOX), (right * half, down * half))
            self.put_picture(zoom, x, y, image)


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE tiles (id INTEGER PRIMARY KEY, z, x, y, size, data, UNIQUE (z, x, y))")
        yield Writer(database)
        database.commit()


def _tile(database: sqlite3.Connection, zoom: int, x: int, y: int) -> bytes | None:
    row = database.execute("SELECT data FROM tiles WHERE (z, x, y) = (?, ?, ?)", (zoom, x, y)).fetchone()
    return row[0] if row else None


def tile(key: str, zoom: int, x: int, y: int) -> bytes | None:
    with closing(open_read_only(path_of(key))) as database:
        return _tile(database, zoom, x, y)


@lru_cache(maxsize=64)
def bytes_within(key: str, box: Box) -> int:
    with closing(open_read_only(path_of(key))) as database:
        query = f"SELECT total(size) FROM tiles WHERE {_IN_BOX}"
        return int(database.execute(query, box._asdict()).fetchone()[0])


def pack(key: str, box: Box, after: int) -> list[tuple[int, int, int, int, bytes]]:
    """The box's next tiles, each as its number, zoom, x, y and picture."""
    query = f"SELECT id, z, x, y, data FROM tiles WHERE id > :after AND {_IN_BOX} ORDER BY id"
    tiles, size = [], 0
    with closing(open_read_only(path_of(key))) as database:
        for row in database.execute(query, box._asdict() | {"after": after}):
            tiles.append(row)
            size += len(row[-1])
            if size >= PACK_BYTES or len(tiles) == PACK_TILES:
                break
    return tiles
