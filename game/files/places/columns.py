"""Finds a table's header, and decides what each of its columns holds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.files.places.collector import Collector, label
from game.files.places.column_values import position_role, zone_roles
from game.files.places.parts import WKT_START
from game.files.places.vocabulary import POSITION_ROLES, SKIP, ZONE_ROLES, column_roles, role_of
from game.files.places.wording import column_word, with_flag
from world.files.checking import shown
from world.geo.coordinates import CoordinateError, parse_coordinate
from world.geo.geometry import Place
from world.geo.grids import grid_of

# How far down a header is looked for, and how many rows a guess is tried on.
HEAD_ROWS = 50
MAX_COLUMNS = 1000
_SAMPLE_ROWS = 8
_NUMERIC = re.compile(r"\W{0,3}(?:[NSEWO]|Пн|Пд|Сх|Зх)?\W{0,3}\d", re.IGNORECASE)
METERS = re.compile(r"-?\d(?:[ \xa0\u202f'’]?\d){3}|\d[.,]\d+[eE]\+?0?[3-7]$")
_MILLIONS = re.compile(r"\d([.,])\d{3}\1\d{3}")
_WORD = re.compile(r"[^\W\d]{2}")
_FRACTIONAL = re.compile(r"\d[.,]\d|°")


class Row(NamedTuple):
    number: int
    cells: list[str]


class Layout(NamedTuple):
    roles: list[str]
    # The index of the first row of data.
    start: int
    header: list[str] | None = None


class ColumnsNeeded(ValidationError):
    """The table can be read once someone says what its columns hold."""

    def __init__(self, message: str, sample: list[list[str]]) -> None:
        super().__init__(message)
        self.sample = sample


def find_header(head: Sequence[Row]) -> int | None:
    """The last one before the data, because a title such as "Coordinates" reads like a header too."""
    found, roles = None, list[str]()
    for index, row in enumerate(head):
        if _holds_position(row, roles):
            break
        candidate = [role_of(cell)[0] for cell in row.cells[:MAX_COLUMNS]]
        if _has_position(candidate) and candidate != roles:
            found, roles = index, candidate
    return _header_above_positions(head) if found is None else found


def _header_above_positions(head: Sequence[Row]) -> int | None:
    for index, row in enumerate(head):
        if columns := [column for column, cell in enumerate(row.cells[:MAX_COLUMNS]) if position_role(cell)]:
            above = head[index - 1].cells if index else []
            is_header = len(above) >= len(row.cells) and above[columns[0]]
            return index - 1 if is_header and not any(map(looks_like_position, above)) else None
    return None


def _roles_by_values(header: list[str], rows: Sequence[Row], collector: Collector) -> dict[int, str]:
    """For the columns whose headings are unknown."""
    roles, found = [role_of(cell)[0] for cell in header], dict[int, str]()
    unknown = [column for column, role in enumerate(roles) if role == SKIP]
    if not _has_position(roles):
        first = {column: rows[0].cells[column] for column in unknown if column < len(rows[0].cells)}
        positions = [column for column, cell in first.items() if position_role(cell)]
        found = {column: position_role(first[column]) for column in positions}
        texts = [column for column, cell in first.items() if _WORD.search(cell) and not WKT_START.match(cell)]
        if "name" not in roles:
            found |= dict.fromkeys([column for column in texts if column not in found][:1], "name")
    elif not collector.options.crs and _is_in_meters(roles, rows):
        found = zone_roles(roles, unknown, [row.cells for row in rows])
    for column, role in found.items():
        if role not in (SKIP, roles[column]):
            words = {"heading": label(header[column]), "role": column_word(role)}
            collector.note(_("By its values, the column “%(heading)s” was read as %(role)s.") % words)
    return found


def _is_in_meters(roles: Sequence[str], rows: Sequence[Row]) -> bool:
    cells = [(role, cell) for row in rows for cell, role in zip(row.cells, roles, strict=False)]
    return any(
        METERS.match(cell) if role == "x" else role == "y" and _MILLIONS.match(cell) for role, cell in cells
    )


def looks_like_position(cell: str) -> bool:
    return bool(_NUMERIC.match(cell) or WKT_START.match(cell) or position_role(cell))


def choose_layout(head: Sequence[Row], collector: Collector) -> Layout:
    index = find_header(head)
    if collector.options.columns:
        return _as_chosen(head, index, collector)
    if index is None:
        return _without_header(head, collector)
    header = head[index].cells
    ranked = [role_of(cell) for cell in header]
    for column, role in _roles_by_values(header, head[index + 1 :], collector).items():
        ranked[column] = role, ranked[column][1]
    roles = [SKIP] * len(header)
    needed = _one_position([role for role, _rank in ranked], head[index + 1 :], collector)
    if not _has_position(needed):
        raise _ask(head[index:], collector, _("no header says which columns are latitude and longitude."))
    for role in dict.fromkeys(role for role, _rank in ranked if role != SKIP):
        rivals = sorted((rank, column) for column, (other, rank) in enumerate(ranked) if other == role)
        if role in ("utm", "mgrs", *ZONE_ROLES) and role not in needed:
            continue
        if len(rivals) > 1 and (role in POSITION_ROLES or rivals[0][0] == rivals[1][0]):
            cause = _("more than one column could be %(role)s.") % {"role": column_word(role)}
            raise _ask(head[index:], collector, cause)
        roles[rivals[0][1]] = role
    roles = _one_position(roles, head[index + 1 :], collector)
    if unused := [label(cell) for cell, role in zip(header, roles, strict=True) if cell and role == SKIP]:
        collector.note(_("Columns not used: %(names)s.") % {"names": ", ".join(unused[:30])})
    if "x" in roles and "utm_zone" not in roles and not collector.options.crs:
        _note_guess(_("X was read as longitude and Y as latitude."), collector)
    for row in head[:index]:
        # Data above the header, as when a sheet was sorted with its header, must not vanish.
        if _holds_position(row, roles):
            collector.leave_out(_("row %(number)s") % {"number": row.number}, _("a row above the header"))
    return Layout(roles, index + 1, header)


def _has_position(roles: Sequence[str]) -> bool:
    given = set(roles)
    return (
        {"lat", "lng"} <= given
        or {"x", "y"} <= given
        or bool({"latlng", "lnglat", "wkt", "utm", "mgrs"} & given)
    )


def _holds_position(row: Row, roles: Sequence[str]) -> bool:
    cells = (cell for cell, role in zip(row.cells, roles, strict=False) if role in POSITION_ROLES)
    return any(map(looks_like_position, cells))


def _one_position(roles: list[str], rows: Sequence[Row], collector: Collector) -> list[str]:
    """Keeps one way to give a point. WKT stays beside it, for the areas."""
    ways = [{"lat", "lng"}, {"latlng"}, {"lnglat"}]
    grids = [{"utm"}, {"mgrs"}]
    if collector.options.crs:
        ways = [{"x", "y"}, *ways, *grids]
    elif _is_in_meters(roles, rows):
        ways += [{"x", "y", *ZONE_ROLES}, {"x", "y", "utm_zone"}, *grids, {"x", "y"}]
    else:
        # Beside degrees, a "Zone" is the GM's own.
        ways += [{"x", "y"}, *grids]
    kept = next((way for way in ways if way <= set(roles)), set()) | {"wkt"}
    return [SKIP if role in (*POSITION_ROLES, *ZONE_ROLES) and role not in kept else role for role in roles]


def _as_chosen(head: Sequence[Row], index: int | None, collector: Collector) -> Layout:
    roles = []
    for written in collector.options.columns:
        word = written.strip().lower() or SKIP
        role = word if word in column_roles() else role_of(word)[0]
        if role == SKIP and word != SKIP:
            cause = _("%(word)s is not a kind of column. The kinds are: %(roles)s.")
            raise _ask(head, collector, cause % {"word": shown(word), "roles": ", ".join(column_roles())})
        if role != SKIP and role in roles:
            cause = _("more than one column is chosen as %(role)s.") % {"role": column_word(role)}
            raise _ask(head, collector, cause)
        roles.append(role)
    if not _has_position(roles):
        cause = _("the position needs a latitude and a longitude, an X and a Y, or a column with both.")
        raise _ask(head, collector, with_flag(cause, ", ".join(POSITION_ROLES)))
    roles = _one_position(roles, head, collector)
    start = next((at for at, row in enumerate(head) if _holds_position(row, roles)), None)
    if index is not None and (start is None or index < start):
        return Layout(roles, index + 1, head[index].cells)
    if start is None:
        raise _ask(head, collector, _("the chosen columns hold no positions."))
    _note_titles(head[:start], collector)
    return Layout(roles, start)


def _without_header(head: Sequence[Row], collector: Collector) -> Layout:
    for start, row in enumerate(head):
        roles = _guess(row, head[start:], collector)
        if roles is None:
            continue
        if not roles:
            break
        for column, cell in enumerate(row.cells):
            if roles[column] == SKIP and cell and not looks_like_position(cell):
                roles[column] = "name"
                break
        _note_titles(head[:start], collector)
        guess = _("No known header. The columns were read as %(roles)s.")
        _note_guess(guess % {"roles": ", ".join(map(column_word, roles))}, collector)
        return Layout(roles, start)
    raise _ask(head, collector, _("no header says which columns are latitude and longitude."))


def _guess(first: Row, rows: Sequence[Row], collector: Collector) -> list[str] | None:
    """None if the row is no data, and an empty list if its columns are unclear."""
    roles = [SKIP] * len(first.cells)
    if shapes := [column for column, cell in enumerate(first.cells) if WKT_START.match(cell)]:
        roles[shapes[0]] = "wkt"
        return roles if len(shapes) == 1 else []
    if whole := {column: role for column, cell in enumerate(first.cells) if (role := grid_of(cell))}:
        return [whole.get(column, SKIP) for column in range(len(roles))] if len(whole) == 1 else []
    numeric = [
        column for column, cell in enumerate(first.cells) if _NUMERIC.match(cell) and _FRACTIONAL.search(cell)
    ]
    if len(numeric) < 2:
        return None
    is_near = collector.options.is_near_field
    if is_near is None or collector.options.crs or len(numeric) > 6:
        return []
    fitting = [
        (lat, lng)
        for lat in numeric
        for lng in numeric
        if lat != lng and any(place and is_near(place) for place in (_place(row, lat, lng) for row in rows))
    ]
    if len(fitting) != 1:
        return []
    roles[fitting[0][0]], roles[fitting[0][1]] = "lat", "lng"
    return roles


def _place(row: Row, lat: int, lng: int) -> Place | None:
    try:
        latitude, longitude = row.cells[lat], row.cells[lng]
        return Place(parse_coordinate(latitude, "latitude"), parse_coordinate(longitude, "longitude"))
    except (CoordinateError, IndexError):
        return None


def _note_guess(guess: str, collector: Collector) -> None:
    collector.note(with_flag(guess + " " + _("If that is wrong, say what each column holds."), "--columns"))


def _note_titles(rows: Sequence[Row], collector: Collector) -> None:
    for row in rows:
        collector.note(
            _("Row %(number)s was taken for a title or header: %(text)s")
            % {"number": row.number, "text": label(" ".join(row.cells))}
        )


def _ask(rows: Sequence[Row], collector: Collector, cause: str) -> ColumnsNeeded:
    advice = with_flag(_("Say what each column holds."), "--columns name,lat,lng / --columns name,lng,lat")
    sample = [[label(cell) for cell in row.cells] for row in rows[:_SAMPLE_ROWS]]
    return ColumnsNeeded(f"{collector.file_name}: {cause} {advice}", sample)
