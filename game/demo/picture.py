"""Draws the demo's field. Positions are metres east and south of its top left corner."""

import io
import itertools
import math
from collections.abc import Sequence
from random import Random
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from world.geo.geometry import Place, travel

CENTER = Place(50.123, 30.456)
SIDE = 900
PIXELS = 1800
# Drawn larger and scaled down, which smooths the edges.
SCALE = 3

Spot = tuple[float, float]

FOREST, MEADOW, WATER, INK = "#33463a", "#55634a", "#35596b", "#e4e2cf"
LAKE = (680, 660, 105)
MEADOWS = [(450, 450, 135), (240, 220, 80), (700, 230, 85), (190, 690, 75)]
ROAD: list[Spot] = [(0, 520), (170, 500), (330, 470), (450, 400), (600, 340), (760, 330), (900, 280)]
STREAM: list[Spot] = [(180, 0), (205, 130), (300, 260), (330, 400), (400, 560), (520, 640), (620, 660)]
TRAILS: list[list[Spot]] = [
    [(450, 400), (400, 310), (310, 215), (250, 215)],
    [(600, 340), (660, 290), (700, 230)],
    [(170, 500), (150, 600), (190, 690), (330, 790), (520, 810)],
    [(450, 400), (480, 490), (560, 560)],
]
BUILDINGS = [
    (235, 195, 26, 18),
    (462, 432, 22, 14),
    (492, 420, 14, 20),
    (692, 215, 16, 16),
    (175, 682, 30, 14),
]
LABELS = {
    "Old mill": (248, 172),
    "Camp": (480, 468),
    "Watchtower": (700, 192),
    "Bunker": (190, 718),
    "Black lake": (680, 660),
}


def place_at(east: float, south: float) -> Place:
    east, north = east - SIDE / 2, SIDE / 2 - south
    return travel(CENTER, math.degrees(math.atan2(east, north)), math.hypot(east, north))


def polygon(spots: Sequence[Spot]) -> dict[str, Any]:
    ring = [[round(value, 6) for value in reversed(place_at(*spot))] for spot in [*spots, spots[0]]]
    return {"type": "Polygon", "coordinates": [ring]}


def corners() -> list[list[float]]:
    return [list(place_at(*spot)) for spot in ((0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE))]


def blob(x: float, y: float, radius: float, points: int = 72) -> list[Spot]:
    """An uneven round shape, always the same for the same place."""
    rng = Random(f"{x},{y}")
    waves = [(rng.uniform(0.03, 0.11), rng.uniform(0, math.tau), count) for count in (2, 3, 5)]
    outline = []
    for step in range(points):
        angle = math.tau * step / points
        reach = radius * (1 + sum(size * math.sin(count * angle + phase) for size, phase, count in waves))
        outline.append((x + reach * math.cos(angle), y + reach * math.sin(angle)))
    return outline


def draw_field() -> bytes:
    image = Image.new("RGB", (SIDE * SCALE, SIDE * SCALE), FOREST)
    pen = ImageDraw.Draw(image)
    rng = Random(1)
    for _ in range(1700):
        x, y, size = rng.uniform(0, SIDE), rng.uniform(0, SIDE), rng.uniform(2.5, 4.5)
        tree = [(x, y - 2 * size), (x + size, y + size), (x - size, y + size)]
        pen.polygon(_scaled(tree), rng.choice(["#2b3d32", "#3b5142"]))
    for meadow in MEADOWS:
        pen.polygon(_scaled(blob(*meadow)), MEADOW)
    for hill in ((700, 230), (190, 690)):
        for radius in range(40, 180, 32):
            pen.polygon(_scaled(blob(*hill, radius)), outline="#65704f", width=2)
    pen.line(_scaled(_smooth(STREAM)), WATER, 5 * SCALE, "curve")
    pen.polygon(_scaled(blob(*LAKE)), WATER, "#4c7688", SCALE)
    for trail in TRAILS:
        path = _scaled(_smooth(trail))
        for start in range(0, len(path), 3):
            pen.line(path[start : start + 3], "#9c9573", 2 * SCALE, "curve")
    pen.line(_scaled(_smooth(ROAD)), "#2a2f26", 10 * SCALE, "curve")
    pen.line(_scaled(_smooth(ROAD)), "#a39a78", 7 * SCALE, "curve")
    for x, y, width, height in BUILDINGS:
        pen.rectangle(_scaled([(x, y), (x + width, y + height)]), "#7d7462", "#22261f", SCALE)
    font = ImageFont.load_default(14 * SCALE)
    for text, spot in LABELS.items():
        pen.text(_scaled([spot])[0], text, INK, font, "mm", stroke_width=SCALE, stroke_fill="#263329")
    encoded = io.BytesIO()
    image.resize((PIXELS, PIXELS), Image.Resampling.LANCZOS).save(encoded, "WEBP", quality=80, method=1)
    return encoded.getvalue()


def _scaled(spots: list[Spot]) -> list[Spot]:
    return [(x * SCALE, y * SCALE) for x, y in spots]


def _smooth(path: list[Spot]) -> list[Spot]:
    """Cuts the corners, over and over (Chaikin's method)."""
    for _ in range(4):
        cut = [
            (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)
            for a, b in itertools.pairwise(path)
            for share in (0.25, 0.75)
        ]
        path = [path[0], *cut, path[-1]]
    return path
