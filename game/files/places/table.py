"""Reads places from the rows of a table, whether it came as text or as a workbook."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise

from django.utils.translation import gettext as _

from game.files.places.collector import NOWHERE, Collector
from game.files.places.columns import (
    HEAD_ROWS,
    MAX_COLUMNS,
    METERS,
    Layout,
    Row,
    choose_layout,
    looks_like_position,
)
from game.files.places.parts import WKT_START, Parts
from game.files.places.projection import Locate, from_degrees, locator
from game.files.places.values import BadValue, read_number
from game.files.places.vocabulary import POSITION_ROLES, SKIP, role_of
from world.geo.coordinates import parse_coordinate, parse_pair
from world.geo.geometry import Place
from world.geo.grids import GridError, from_utm

# The most lines that one row is put together from.
_MAX_PIECES = 20
_TOTALS = {"total", "totals", "sum", "average", "summe", "gesamt", "ergebnis", "разом", "всього", "усього"}
_HEMISPHERE = re.compile(r"hemisph|halbkugel|півкул|^n ?/ ?s$", re.IGNORECASE)
_ZERO = re.compile(r"0(?:[.,]0+)?")
_ESCAPED = re.compile(r"'[=+\-@'\t\r\n]")
_CUT_AT_COMMAS = re.compile(r"-?\d{1,3},\d{2,},-?\d{1,3},\d{2,}")


def read_table(rows: Iterable[Row], collector: Collector, delimiter: str = "") -> None:
    """`rows` are those that are not blank, with their cells stripped. A workbook has no delimiter."""
    rest = _within_width(rows, collector)
    head = list(islice(rest, HEAD_ROWS))
    if not head:
        collector.refuse("", _("the file is empty."))
    layout = choose_layout(head, collector)
    collector.found.columns = layout.roles
    above = head[layout.start - 1].cells if layout.start else []
    collector.found.headings = layout.header or (above if len(above) >= len(layout.roles) else [])
    collector.found.sample = [row.cells for row in head[layout.start :]]
    reader = _RowReader(layout, collector, delimiter)
    body: Iterator[Row] = chain(head[layout.start :], rest)
    if delimiter and layout.header:
        body = _mend_broken_rows(body, layout.roles, len(layout.header))
    for row, following in pairwise(chain(body, [None])):
        # Tables that were joined repeat their header.
        if row is None or row.cells == layout.header:
            continue
        first = next(filter(None, row.cells), "")
        # A sum of coordinates can be in range, and would pass for a place.
        if following is None and not reader.is_ours and first.lower().rstrip(":") in _TOTALS:
            collector.leave_out(reader.word % {"number": row.number}, _("a row of totals"), first)
        else:
            reader.read(row)


def _within_width(rows: Iterable[Row], collector: Collector) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) > MAX_COLUMNS:
            if any(row.cells[MAX_COLUMNS:]):
                where = _("row %(number)s") % {"number": row.number}
                collector.refuse(where, _("it has more than %(limit)s columns.") % {"limit": MAX_COLUMNS})
            del row.cells[MAX_COLUMNS:]
        yield row


def _mend_broken_rows(rows: Iterator[Row], roles: list[str], width: int) -> Iterator[Row]:
    """A line break in an unquoted cell leaves short rows that add up to exactly one whole row."""
    positions = [column for column, role in enumerate(roles) if role in POSITION_ROLES]

    def is_placed(cells: list[str]) -> bool:
        texts = [cells[column] if column < len(cells) else "" for column in positions]
        return all(looks_like_position(text) and "\n" not in text for text in texts)

    ahead: deque[Row] = deque()
    while row := ahead.popleft() if ahead else next(rows, None):
        if len(row.cells) < width:
            ahead.extend(islice(rows, _MAX_PIECES - len(ahead)))
            cells = row.cells
            for count, piece in enumerate(ahead, 1):
                if len(piece.cells) >= width or (is_placed(cells) and is_placed(piece.cells)):
                    break
                cells = [*cells[:-1], f"{cells[-1]}\n{piece.cells[0]}", *piece.cells[1:]]
                if len(cells) == width and is_placed(cells):
                    row = Row(row.number, cells)
                    ahead = deque(islice(ahead, count, None))
                if len(cells) >= width:
                    break
        yield row


class _RowReader:
    def __init__(self, layout: Layout, collector: Collector, delimiter: str) -> None:
        self.collector = collector
        self.columns = {role: column for column, role in enumerate(layout.roles) if role != SKIP}
        self.width = max(len(layout.header), len(layout.roles)) if layout.header and delimiter else None
        headers = [role_of(cell)[0] for cell in layout.header or ()]
        self.is_ours = bool(delimiter) and "zonekeeper_role" in (*self.columns, *headers)
        # Under such a heading, "S" is never the band in the north.
        self.has_hemispheres = any(map(_HEMISPHERE.search, layout.header or ()))
        self.has_commas = delimiter == ","
        collector.dots_may_group = delimiter == ";" and not self.is_ours
        self.locate = locator(collector.options.crs, collector)
        self.locators: dict[str, Locate] = {}
        self.word, self.empty = _("row %(number)s"), _("a row with no position")

    def read(self, row: Row) -> None:
        where, cells = self.word % {"number": row.number}, row.cells
        fields = {role: cells[column] if column < len(cells) else "" for role, column in self.columns.items()}
        if self.is_ours:
            fields = {role: text[1:] if _ESCAPED.match(text) else text for role, text in fields.items()}
        with self.collector.reading(where, fields.get("name", "")):
            self._check_cuts(cells)
            parts = Parts()
            if wkt := fields.get("wkt"):
                self._add_wkt(wkt, parts)
            elif pair := fields.get("latlng") or fields.get("lnglat"):
                self._add_pair(pair, parts)
            elif reference := fields.get("utm") or fields.get("mgrs"):
                parts.points.append(parse_pair(reference))
            elif place := self._place(fields):
                parts.points.append(place)
            parts.hand_over(where, fields, self.collector, self.empty)

    def _check_cuts(self, cells: list[str]) -> None:
        if self.width is not None and any(cells[self.width :]):
            raise BadValue(
                _("it has more cells than the header. Quote a cell with a decimal comma or a delimiter.")
            )
        if self.has_commas and not self.is_ours:
            for first, second in (("lat", "lng"), ("x", "y")):
                if first in self.columns:
                    start = min(self.columns[first], self.columns[second])
                    if _CUT_AT_COMMAS.fullmatch(",".join(cells[start : start + 4])) and start + 4 <= len(
                        cells
                    ):
                        raise BadValue(
                            _("its coordinates seem cut at decimal commas. Quote them or use decimal points.")
                        )

    def _add_wkt(self, text: str, parts: Parts) -> None:
        locate, start = self.locate, WKT_START.match(text)
        if start and (code := start[1]):
            if code not in self.locators:
                self.locators[code] = locator(code, self.collector)
            locate, text = self.locators[code], text[start.end() :]
        parts.add_wkt(text, locate)

    def _add_pair(self, text: str, parts: Parts) -> None:
        if WKT_START.match(text):
            self._add_wkt(text, parts)
        else:
            latitude, longitude = parse_pair(text, longitude_first="lnglat" in self.columns)
            parts.points.append(self.locate(longitude, latitude))

    def _place(self, fields: dict[str, str]) -> Place | None:
        x, y = fields.get("lng") or fields.get("x"), fields.get("lat") or fields.get("y")
        if not x and not y:
            return None
        if not x or not y:
            raise BadValue(_("the latitude is missing.") if x else _("the longitude is missing."))
        if _ZERO.fullmatch(x) and _ZERO.fullmatch(y):
            return NOWHERE
        if "utm_zone" in fields:
            return self._from_utm(fields, _meters("x", x), _meters("y", y))
        if self.locate is not from_degrees or ("x" in fields and METERS.match(x)):
            return self.locate(read_number("x", x), read_number("y", y))
        return Place(parse_coordinate(y, "latitude"), parse_coordinate(x, "longitude"))

    def _from_utm(self, fields: dict[str, str], x: float, y: float) -> Place:
        zone = unicodedata.normalize("NFKC", fields["utm_zone"])
        # A spreadsheet may give a whole number decimals, or an exponent.
        with suppress(BadValue):
            zone = f"{read_number('utm_zone', zone):g}"
        if not zone.isdigit():
            return from_utm(zone, x, y)
        if (band := fields.get("utm_band")) is not None:
            return from_utm(zone + ("SOUTH" if self.has_hemispheres and band.upper() == "S" else band), x, y)
        with suppress(GridError):
            is_near, south = self.collector.options.is_near_field, from_utm(f"{zone}SOUTH", x, y)
            if is_near and is_near(south):
                self.collector.note(_("The UTM zones have no band. They were read as south, like the field."))
                return south
        self.collector.note(_("The UTM zones have no band, so they were read as north of the equator."))
        return from_utm(f"{zone}N", x, y)


def _meters(key: str, text: str) -> float:
    return read_number(key, text, r"m ?[en]?|[en]|м")
