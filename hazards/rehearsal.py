"""What it costs to fetch something out of an anomaly. docs/reference/rehearsal.md states the figures."""

from typing import NamedTuple

import numpy as np
import shapely

from hazards import queries
from hazards.actions.dosing import DEADLY, MOST_RESIST_PERCENT
from hazards.models import Hazard
from world.geo.ground import Plane, first_corner
from world.rehearsal.part import Danger, Errand, Part
from world.rehearsal.script import Script

RUN_METERS_PER_SECOND = 3
# The ways in that are compared.
DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)


class SetUp(NamedTuple):
    hazards: list[Hazard]
    plane: Plane
    shapes: np.ndarray
    # Anomalies that touch are one patch, with whatever they enclose.
    patches: shapely.STRtree
    # How many times the deadly dose someone survives who carries the best that the game has.
    toughest: float


def _read(script: Script) -> SetUp | None:
    if not (found := queries.harmful(script.game)):
        return None
    hazards = list(found.hazards)
    plane = Plane(first_corner(hazards[0].geometry))
    shapes = np.array([shapely.make_valid(plane.flatten(one.geometry)) for one in hazards])
    parts = shapely.get_parts(shapely.union_all(shapes))
    filled = shapely.union_all([shapely.Polygon(part.exterior) for part in parts if part.area])
    return SetUp(hazards, plane, shapes, shapely.STRtree(shapely.get_parts(filled)), _toughest(script))


def _toughest(script: Script) -> float:
    items = [(0, 0), *script.game.items.values_list("resist_percent", "heals")]
    resists, heals = map(max, zip(*items, strict=True))
    resisted = min(resists * script.game.inventory_slots, MOST_RESIST_PERCENT)
    return (1 + heals / DEADLY) * 100 / (100 - resisted)


def _danger(script: Script, set_up: SetUp | None, errand: Errand) -> Danger | None:
    """They run in by the mildest straight way, only as far as they must, and run out again."""
    if set_up is None:
        return None
    point = set_up.plane.point(errand.place)
    if not (around := set_up.patches.query(point, predicate="intersects")).size:
        return None
    patch = set_up.patches.geometries[around[0]]
    near = shapely.intersects(set_up.shapes, patch).nonzero()[0]
    if not (feared := [index for index in near if set_up.hazards[index].is_for(errand.team_id or None)]):
        return None
    middle = complex(point.x, point.y)
    ends = middle + np.outer(DIRECTIONS, [errand.reach_meters, errand.reach_meters + patch.length])
    corners = np.stack([ends.real, ends.imag], axis=-1)
    ways, stands = shapely.linestrings(corners), shapely.points(corners[:, 0])
    shapes = set_up.shapes[feared][:, None]
    seconds = 2 * shapely.length(shapely.intersection(shapes, ways)) / RUN_METERS_PER_SECOND
    seconds += errand.seconds * shapely.intersects(shapes, stands)
    doses = seconds * np.array([[set_up.hazards[index].dose_per_minute / 60] for index in feared])
    mildest = doses[:, doses.sum(axis=0).argmin()]
    if not (harm := float(mildest.sum()) / DEADLY):
        return None
    return Danger(set_up.hazards[feared[mildest.argmax()]].name, harm, harm / set_up.toughest)


PART = Part(read=_read, danger=_danger)
