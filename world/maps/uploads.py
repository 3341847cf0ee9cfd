"""Turns an uploaded map into tiles."""

import sqlite3
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image

from world.maps import cutting, kmz, mbtiles, store

MAX_BYTES = 500 * 1024 * 1024
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, SyntaxError)


def too_large() -> str:
    return _("A map may be 500 MB at most. Export a smaller area, or fewer zoom levels.")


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
