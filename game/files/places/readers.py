"""Reads a file of places in whichever format its name says."""

from collections.abc import Callable
from pathlib import PurePath

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.files.places.collector import Collector
from game.files.places.columns import ColumnsNeeded
from game.files.places.delimited import read_delimited
from game.files.places.found import Found, ReadOptions
from game.files.places.geojson import read_geojson
from game.files.places.gpx import read_gpx
from game.files.places.kml import read_kml, read_kmz
from game.files.places.workbooks import read_workbook
from world.files.text import File, check_size

__all__ = ["SUFFIXES", "ColumnsNeeded", "read_places"]

_READERS: dict[str, Callable[[File, Collector], None]] = {
    ".kml": read_kml,
    ".kmz": read_kmz,
    ".gpx": read_gpx,
    ".geojson": read_geojson,
    ".json": read_geojson,
    ".umap": read_geojson,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".xlsx": read_workbook,
    ".xls": read_workbook,
    ".ods": read_workbook,
}
SUFFIXES = tuple(_READERS)


def read_places(name: str, content: bytes, options: ReadOptions) -> Found:
    """Raises ValidationError with every problem, or ColumnsNeeded if a table's columns must be chosen."""
    reader = _READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise ValidationError(
            _("%(file)s is not a file of places. These are read: %(suffixes)s.")
            % {"file": name, "suffixes": ", ".join(SUFFIXES)}
        )
    file = File(name, content, options.encoding)
    check_size(file)
    collector = Collector(name, options)
    if not content.strip():
        collector.refuse("", _("the file is empty."))
    reader(file, collector)
    return collector.result()
