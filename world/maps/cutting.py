"""Cuts a KMZ's overlays into tiles, so that a phone holds only those in view."""

import math
from itertools import product
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from PIL import Image

from world.maps import kmz, store
from world.maps.grid import TILE_PIXELS

MAX_ZOOM = 21
MAX_TILES = 20_000


def read(path: Path, writer: store.Writer) -> None:
    with ZipFile(path) as archive:
        overlays = kmz.overlays(archive)
        # Rounded up, unless that would be four times the tiles for little more detail.
        zoom = max(0, min(MAX_ZOOM, math.ceil(max(map(_own_zoom, overlays)) - 0.2)))
        while zoom and sum(math.prod(map(len, _spans(one, zoom))) for one in overlays) > MAX_TILES:
            zoom -= 1
        for overlay in overlays:
            _draw(overlay, kmz.picture(archive, overlay.member).convert("RGBA"), zoom, writer)


def _own_zoom(overlay: kmz.Overlay) -> float:
    top_left, top_right, _bottom_right, bottom_left = overlay.corners
    width, height = overlay.size
    density = max(width / math.dist(top_left, top_right), height / math.dist(top_left, bottom_left))
    return math.log2(density / TILE_PIXELS)


def _spans(overlay: kmz.Overlay, zoom: int) -> list[range]:
    """The columns and the rows that it may touch."""
    return [
        range(max(0, int(min(axis) * 2**zoom)), min(2**zoom, int(max(axis) * 2**zoom) + 1))
        for axis in zip(*overlay.corners, strict=True)
    ]


def _draw(overlay: kmz.Overlay, image: Image.Image, zoom: int, writer: store.Writer) -> None:
    if (excess := int(2 ** (_own_zoom(overlay) - zoom))) > 1:
        image = image.reduce(min(excess, *image.size))
    if min(overlay.tint) < 255:
        image = image.point([round(value * part / 255) for part in overlay.tint for value in range(256)])
    # Pillow would otherwise make this copy of the whole picture for every tile.
    image = image.convert("RGBa")
    columns, rows = _spans(overlay, zoom)
    corners = (np.array(overlay.corners) * 2**zoom - (columns.start, rows.start)) * TILE_PIXELS
    to_picture = _perspective(corners, image.size)
    for x, y in product(columns, rows):
        left, top = (x - columns.start) * TILE_PIXELS, (y - rows.start) * TILE_PIXELS
        matrix = to_picture @ np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
        tile = image.transform(
            (TILE_PIXELS, TILE_PIXELS),
            Image.Transform.PERSPECTIVE,
            (matrix / matrix[2, 2]).flatten()[:8].tolist(),
            Image.Resampling.BILINEAR,
        ).convert("RGBA")
        beneath = writer.picture(zoom, x, y)
        writer.put_picture(zoom, x, y, Image.alpha_composite(beneath, tile) if beneath else tile)


def _perspective(corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The matrix that takes these points to a picture's corners."""
    targets = [(0, 0), (size[0], 0), size, (0, size[1])]
    equations = []
    for (x, y), (u, v) in zip(corners, targets, strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.append(np.linalg.solve(equations, np.ravel(targets)), 1).reshape(3, 3)
