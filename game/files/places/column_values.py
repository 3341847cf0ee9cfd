"""What a column holds, judged by its values, for headings that mean nothing here."""

import re
import unicodedata
from collections.abc import Sequence

from game.files.places.vocabulary import SKIP
from world.geo.grids import grid_of, is_band
from world.geo.map_links import find_link

_ZONE = re.compile(r"(0?[1-9]|[1-5]\d|60)(?:[.,]0+)? ?([^\W\d]*)")


def position_role(cell: str) -> str:
    """Of a whole position that cannot be mistaken. Two plain numbers could be in either order."""
    return grid_of(cell) or ("latlng" if find_link(cell) else "")


def zone_roles(roles: Sequence[str], unknown: Sequence[int], rows: Sequence[list[str]]) -> dict[int, str]:
    """The columns that say where UTM metres lie. To drop a band would move a place across the equator."""

    def shapes(column: int) -> str:
        found = [_shape(cells[column]) for cells in rows if column < len(cells) and cells[column]]
        return next((one for one in set(found) if 2 * found.count(one) > len(found)), "")

    shape = {column: shapes(column) for column in range(len(roles))}
    bands = [column for column in range(len(roles)) if shape[column] == "band"]
    # A small number by itself could be anything.
    zones = [column for column, role in enumerate(roles) if role == "utm_zone"] or [
        column
        for column in unknown
        if shape[column] == "zone" or (shape[column] == "number" and column + 1 in bands)
    ]
    if len(zones) != 1:
        return {}
    zone, found = zones[0], {zones[0]: "utm_zone"}
    if shape[zone] != "zone" and "utm_band" not in roles:
        if whole := [column for column in unknown if shape[column] == "zone"]:
            return {zone: SKIP, whole[0]: "utm_zone"}
        if free := [column for column in bands if column in unknown]:
            found[min(free, key=lambda column: abs(column - zone - 1))] = "utm_band"
    return found


def _shape(cell: str) -> str:
    if is_band(cell):
        return "band"
    match = _ZONE.fullmatch(unicodedata.normalize("NFKC", cell))
    return "" if not match else "number" if not match[2] else "zone" if is_band(match[2]) else ""
