"""The uploaded map, tile by tile. A database file from elsewhere is never opened."""

import re
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image

from game.files.whole import archive
from world.games.actions.base_maps import discard_unused_maps, folder_lock
from world.maps import store, uploads
from world.maps.grid import DEEPEST_ZOOM
from world.models import Game

FACTS = ("name", "attribution", "maxZoom", "extent", "reach")
# PostgreSQL stores neither a NUL nor half a character.
_TEXT = re.compile(r"[^\0\ud800-\udfff]{0,300}")


def write(game: Game, zipped: ZipFile) -> dict[str, Any]:
    if not game.base_map or not (path := store.path_of(game.base_map["key"])).exists():
        return {}
    with closing(store.open_read_only(path)) as database:
        for zoom, x, y, data in database.execute("SELECT z, x, y, data FROM tiles ORDER BY z, x, y"):
            archive.add(zipped, f"map/{zoom}/{x}/{y}", data)
    return {name: game.base_map[name] for name in FACTS}


@contextmanager
def stored(source: archive.Archive) -> Iterator[dict[str, Any]]:
    """Gives what `Game.base_map` should hold. The tiles go again unless a game names them by the end."""
    facts = source.document["base_map"]
    if not facts:
        yield {}
        return
    if not _are_sound(facts):
        raise _damaged()
    key = uuid.uuid4().hex
    path = store.path_of(key)
    try:
        with folder_lock():
            _write_tiles(source, path)
            yield facts | {"key": key, "bytes": path.stat().st_size}
    finally:
        discard_unused_maps()


def are_corners(corners: Any, count: int) -> bool:
    def is_place(one: Any) -> bool:
        is_pair = isinstance(one, list) and len(one) == 2 and all(type(part) in (int, float) for part in one)
        return is_pair and abs(one[0]) <= 90 and abs(one[1]) <= 360

    return isinstance(corners, list) and len(corners) == count and all(map(is_place, corners))


def _are_sound(facts: dict[str, Any]) -> bool:
    return (
        facts.keys() == set(FACTS)
        and all(
            isinstance(facts[name], str) and _TEXT.fullmatch(facts[name]) for name in ("name", "attribution")
        )
        and facts["maxZoom"] in range(DEEPEST_ZOOM + 1)
        and all(are_corners(facts[name], 2) for name in ("extent", "reach"))
    )


def _write_tiles(source: archive.Archive, path: Path) -> None:
    found = filter(None, map(archive.TILE.fullmatch, source.names))
    tiles = sorted((int(one[1]), int(one[2]), int(one[3]), one[0]) for one in found)
    if not tiles:
        raise _damaged()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with store.writing(path) as writer:
            for zoom, x, y, name in tiles:
                data = source.read(name)
                if zoom > DEEPEST_ZOOM or max(x, y) >= 2**zoom or not _is_picture(data):
                    raise _damaged()
                writer.put(zoom, x, y, data)
    except (OSError, sqlite3.Error) as error:
        raise uploads.cannot_store(error) from error


def _is_picture(data: bytes) -> bool:
    try:
        store.decode(data)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
    return True


def _damaged() -> ValidationError:
    return ValidationError(_("Its base map is damaged. Export it again."))
