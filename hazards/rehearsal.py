"""What it costs to fetch something out of an anomaly. docs/reference/rehearsal.md states the figures."""

from typing import NamedTuple

import numpy as np
import shapely

from hazards import queries
from hazards.actions.dosing import DEADLY
from hazards.models import Hazard
from hazards.rules import percent_against, share_left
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
    # For each hazard: the share of its dose that counts for someone with the best that the game has.
    least_shares: np.ndarray


def _read(script: Script) -> SetUp | None:
    if not (found := queries.harmful(script.game)):
        return None
    hazards = list(found.hazards)
    plane = Plane(first_corner(hazards[0].geometry))
    shapes = np.array([shapely.make_valid(plane.flatten(one.geometry)) for one in hazards])
    parts = shapely.get_parts(shapely.union_all(shapes))
    filled = shapely.union_all([shapely.Polygon(part.exterior) for part in parts if part.area])
    return SetUp(
        hazards, plane, shapes, shapely.STRtree(shapely.get_parts(filled)), _least_shares(script, hazards)
    )


def _least_shares(script: Script, hazards: list[Hazard]) -> np.ndarray:
    """As if the bag had room for the best of every sort, so that no possible errand is called hopeless."""
    items, slots = list(script.game.items.all()), script.game.inventory_slots
    resisted = slots * max((item.resist_percent for item in items), default=0)
    heals = max((item.heals for item in items), default=0)
    typed = (max((percent_against(item, one.anomaly_type) for item in items), default=0) for one in hazards)
    return np.array([share_left(resisted, slots * best) for best in typed]) / (1 + heals / DEADLY)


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
    # With the right suit, another way in may be the mildest.
    least_harm = float((set_up.least_shares[feared] @ doses).min()) / DEADLY
    return Danger(set_up.hazards[feared[mildest.argmax()]].name, harm, least_harm)


PART = Part(read=_read, danger=_danger)
