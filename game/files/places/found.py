"""What a file of places holds, whatever its format. Readers fill these in and touch no database."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any

from world.geo.geometry import Place


@dataclass(frozen=True, slots=True)
class FoundPoint:
    # For messages: "row 12", "placemark 3".
    where: str
    place: Place
    name: str = ""
    type_name: str = ""
    # What our own export says it is: a role's name.
    role: str = ""
    # Settings that the file gives, checked for form but not for range, by column name.
    settings: dict[str, Any] = field(default_factory=dict)
    # The KML folder or uMap layer that it is in.
    layer: str = ""


@dataclass(frozen=True, slots=True)
class FoundShape:
    where: str
    # A GeoJSON Polygon or MultiPolygon in WGS84. A closed path counts as one.
    geometry: dict[str, Any]
    name: str = ""
    # What our own export says it is: "boundary" or "no-go".
    role: str = ""
    # The KML folder or uMap layer that it is in.
    layer: str = ""
    # As a point's. What is wrong with them matters only to a role that reads them.
    settings: dict[str, Any] = field(default_factory=dict)
    problems: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class LeftOut:
    where: str
    # "a track", "a row with no position".
    what: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.where} ({self.name}): {self.what}" if self.name else f"{self.where}: {self.what}"


@dataclass
class Found:
    points: list[FoundPoint] = field(default_factory=list)
    shapes: list[FoundShape] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    # Things the GM should know, such as "Converted from EPSG:25832".
    notes: list[str] = field(default_factory=list)
    # For a table: the role given to each column, in the words of `--columns`.
    columns: list[str] = field(default_factory=list)
    # For a table: its headings, if it has any, and its first rows.
    headings: list[str] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)
    # With `skip_bad_rows`: each one, with its error as `what`.
    bad_rows: list[LeftOut] = field(default_factory=list)
    # The encoding that the text was read in; "" where the format fixes it.
    encoding: str = ""


@dataclass(frozen=True)
class ReadOptions:
    # The role of each column in order: name, type, lat, lng, latlng, wkt, delay, radius, ...; "-" skips one.
    columns: tuple[str, ...] = ()
    # The projected system of a table's x and y, such as "EPSG:25832".
    crs: str = ""
    # Whether a place is in or near the game's boundary, which can settle the order of axes.
    is_near_field: Callable[[Place], bool] | None = None
    # The encoding that the GM chose; "" has it detected.
    encoding: str = ""
    # The game's, for times with no offset. None is the zone that is active.
    zone: tzinfo | None = None
    skip_bad_rows: bool = False
