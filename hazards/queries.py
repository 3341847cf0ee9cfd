"""A game's bases, and its anomalies in memory: what a step costs, and how near a hidden one is."""

import math
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cache
from uuid import UUID

import shapely
from django.db.models import QuerySet

from hazards.models import Hazard
from world.engine.panels import Meter
from world.geo.belief import MOMENT, Sighting
from world.geo.fixes import Fix
from world.geo.ground import Plane, first_corner
from world.lives.signals import Base
from world.models import Game

LONGEST_GAP = timedelta(seconds=30)
# Metres a second. A quicker step over an edge is the GPS's, not the player's.
SPRINT = 9
# The Geiger counter's coarse levels, by the greatest distance at which each shows.
LEVELS = ((0, 3), (20, 2), (50, 1))


class Anomalies:
    def __init__(self, hazards: Sequence[Hazard]) -> None:
        self.hazards = hazards
        self._plane = Plane(first_corner(hazards[0].geometry))
        self._shapes = [shapely.make_valid(self._plane.flatten(one.geometry)) for one in hazards]
        self._boxes = [shape.bounds for shape in self._shapes]
        self._has_any_for = cache(lambda team_id: any(one.is_for(team_id) for one in hazards))

    def shares(self, start: Sighting, end: Sighting) -> list[tuple[Hazard, float]]:
        """Each anomaly, with the share of the time between two believed fixes that was spent in it."""
        gap = end.at - start.at
        if not (start.fix.is_usable and end.fix.is_usable and timedelta(0) < gap <= LONGEST_GAP):
            return []
        ends = [self._plane.xy(seen.fix.longitude, seen.fix.latitude) for seen in (start, end)]
        (x, y), (next_x, next_y) = ends
        meters, shares = math.dist(*ends), []
        for index in self._around((x + next_x) / 2, (y + next_y) / 2, meters / 2):
            shape = self._shapes[index]
            if all(shapely.intersects_xy(shape, *point) for point in ends):
                shares.append((self.hazards[index], 1.0))
            # After a longer gap nobody knows which way they went.
            elif gap <= MOMENT and 0 < meters <= SPRINT * gap.total_seconds():
                shares.append(
                    (self.hazards[index], shapely.linestrings(ends).intersection(shape).length / meters)
                )
        return [(hazard, share) for hazard, share in shares if share]

    def level(self, team_id: UUID | None, fix: Fix | None) -> int | None:
        """None for a team that has none of these to fear."""
        if not self._has_any_for(team_id):
            return None
        if fix is None or not fix.is_usable:
            return 0
        x, y = self._plane.xy(fix.longitude, fix.latitude)
        near = [one for one in self._around(x, y, LEVELS[-1][0]) if self.hazards[one].is_for(team_id)]
        if not near:
            return 0
        meters = shapely.distance(shapely.points(x, y), [self._shapes[one] for one in near]).min()
        return next((level for limit, level in LEVELS if meters <= limit), 0)

    def _around(self, x: float, y: float, meters: float) -> list[int]:
        """By their boxes. For a game's few shapes, one call to Shapely's index costs more than all this."""
        left, right, low, high = x - meters, x + meters, y - meters, y + meters
        return [
            index
            for index, (west, south, east, north) in enumerate(self._boxes)
            if west <= right and left <= east and south <= high and low <= north
        ]


def exist(game: Game) -> bool:
    return _of(game).exists()


def harmful(game: Game) -> Anomalies | None:
    hazards = list(_of(game))
    return Anomalies(hazards) if hazards else None


def geiger(game: Game) -> Meter | None:
    """For the hidden ones. A phone measures the others itself."""
    hazards = list(_of(game).filter(visible=False))
    return Anomalies(hazards).level if hazards else None


def _of(game: Game) -> QuerySet[Hazard]:
    return Hazard.objects.filter(game=game, kind=Hazard.Kind.ANOMALY, dose_per_minute__gt=0)


def bases(game_id: int) -> Iterator[Base]:
    for one in Hazard.objects.filter(game_id=game_id, kind=Hazard.Kind.BASE):
        yield Base(
            key=str(one.pk),
            name=one.name,
            geometry=one.geometry,
            wait_seconds=one.wait_seconds,
            wave_seconds=one.wave_seconds,
            uses_in_a_row=one.uses_in_a_row,
            team_ids=one.team_ids,
        )


def visible_anomalies(game_id: int) -> Anomalies | None:
    hazards = list(_of(Game(pk=game_id)).filter(visible=True))
    return Anomalies(hazards) if hazards else None


def shelters(game_id: int) -> list[Hazard]:
    return list(Hazard.objects.filter(game_id=game_id, kind=Hazard.Kind.SHELTER))
