"""Takes a map in piece by piece, since no request may be as large as a map, and turns it into tiles."""

import re
import sqlite3
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image

from world.maps import cutting, kmz, mbtiles, store

MAX_BYTES = 500 * 1024 * 1024
KEEP_SECONDS = 24 * 60 * 60
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, SyntaxError)


def place_for(game_id: int, ticket: str) -> Path:
    if not re.fullmatch("[0-9a-f]{32}", ticket):
        raise ValidationError(_("Choose a file."))
    folder = Path(settings.DATA_DIR, "map-uploads")
    folder.mkdir(exist_ok=True)
    for other in folder.iterdir():
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > KEEP_SECONDS:
                other.unlink()
    return folder / f"{game_id}-{ticket}"


def too_large() -> str:
    return _("A map may be 500 MB at most. Export a smaller area, or fewer zoom levels.")


def broken_off() -> str:
    return _("Part of the upload is missing. Choose the file again.")


def write(path: Path, offset: int, chunks: Iterable[bytes]) -> None:
    """A piece may be sent again."""
    try:
        path.touch()
        with path.open("r+b") as file:
            if not 0 <= offset <= path.stat().st_size:
                raise ValidationError(broken_off())
            file.seek(offset)
            for chunk in chunks:
                if file.tell() + len(chunk) > MAX_BYTES:
                    raise ValidationError(too_large())
                file.write(chunk)
    except OSError as error:
        path.unlink(missing_ok=True)
        raise cannot_store(error) from error


def cannot_store(error: Exception) -> ValidationError:
    cause = getattr(error, "strerror", None) or error
    return ValidationError(_("The server could not store the map (%(cause)s).") % {"cause": cause})


def convert(source: Path, target: Path) -> dict[str, Any]:
    """Writes the tiles to `target`, and describes them."""
    with source.open("rb") as file:
        start = file.read(len(mbtiles.SIGNATURE))
    attribution = ""
    try:
        with store.writing(target) as writer:
            if start == mbtiles.SIGNATURE:
                attribution = mbtiles.read(source, writer)
            elif start.startswith(kmz.SIGNATURE):
                cutting.read(source, writer)
            else:
                raise ValidationError(_("It is neither an MBTiles nor a KMZ file."))
            facts = writer.finish()
    except sqlite3.Error as error:
        raise cannot_store(error) from error
    except (*_DAMAGE, Image.DecompressionBombError) as error:
        raise ValidationError(_("It is damaged, or has a password. Export it again.")) from error
    if not facts:
        raise ValidationError(_("It holds no tiles, or nothing visible."))
    return facts | {"attribution": attribution, "bytes": target.stat().st_size}
