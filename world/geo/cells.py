"""The ground cut into cells of about 110 m, by which a large field is sent in parts."""

import math
import sys
from functools import lru_cache
from typing import NamedTuple

from world.geo.geometry import Place

# In degrees. A cell is square at a latitude of 51.
HEIGHT, WIDTH = 0.001, 0.0016
METERS_PER_DEGREE = 110_000
COLUMNS = round(360 / WIDTH)
# More than this are not worth listing.
MOST = 900

# "row,column", as it goes over the wire.
Cell = str


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float


def cell_at(latitude: float, longitude: float) -> Cell:
    return f"{_row(latitude)},{_column(longitude) % COLUMNS}"


def cells_in(box: Box) -> frozenset[Cell] | None:
    """None if they are too many. A box may reach over the date line."""
    rows = range(_row(box.south), _row(box.north) + 1)
    columns = range(_column(box.west), _column(box.east + (360 if box.east < box.west else 0)) + 1)
    return None if len(rows) * len(columns) > MOST else _block(rows, columns)


@lru_cache(maxsize=1024)
def _block(rows: range, columns: range) -> frozenset[Cell]:
    """Interned, since thousands of phones watch the same few."""
    return frozenset(sys.intern(f"{row},{column % COLUMNS}") for row in rows for column in columns)


def cells_around(place: Place, meters: float) -> frozenset[Cell] | None:
    latitude, longitude = place
    north = meters / METERS_PER_DEGREE
    east = north / math.cos(math.radians(min(abs(latitude) + north, 89.9)))
    return cells_in(Box(latitude - north, longitude - east, latitude + north, longitude + east))


def row_and_column(cell: Cell) -> tuple[int, int]:
    row, column = cell.split(",")
    return int(row), int(column)


def place_of(row: float, column: float) -> Place:
    return Place(row * HEIGHT, column * WIDTH - 180)


def _row(latitude: float) -> int:
    return math.floor(latitude / HEIGHT)


def _column(longitude: float) -> int:
    return math.floor((longitude + 180) / WIDTH)
