"""A game's set-up, copied into memory. Times are seconds from the start; targets are item and NPC ids."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

import shapely
from shapely.geometry.base import BaseGeometry

from world.geo.geometry import Place, distance
from world.geo.ground import Ground
from world.models import Game

HOUR = 3600


class Span(NamedTuple):
    begins: float = 0
    ends: float = math.inf

    def __and__(self, other: tuple[float, float]) -> "Span":
        return Span(max(self.begins, other[0]), min(self.ends, other[1]))

    @property
    def is_empty(self) -> bool:
        return self.begins >= self.ends


ALL_ALONG = Span()


class Side(NamedTuple):
    """A team. In a game that has none, everyone is on one side with no id."""

    id: str = ""
    name: str = ""
    # How many players it has now.
    members: int = 0


class Chapter(NamedTuple):
    """A phase. One that waits for a GM is taken to run from the start."""

    name: str
    span: Span
    waits_for_gm: bool


class Unplayed(NamedTuple):
    """An objective that is neither to collect nor to kill."""

    kind: str
    label: str
    target_ids: tuple[str, ...]
    needed: int = 1


@dataclass(frozen=True)
class Task:
    """A quest."""

    id: str
    title: str
    needs: dict[str, int]
    rewards_an_item: bool
    team_ids: tuple[str, ...] = ()
    # While both its own times and its phase let it be open.
    span: Span = ALL_ALONG
    requires: tuple[str, ...] = ()
    max_completions: int | None = None
    ordered: bool = False
    shared: bool = False
    unplayed: tuple[Unplayed, ...] = ()
    reward_item_id: str = ""
    repeatable: bool = False

    def is_for(self, side: Side) -> bool:
        return not self.team_ids or side.id in self.team_ids


@dataclass(frozen=True)
class Script:
    """Its rows are only ever read."""

    game: Game
    start: datetime
    seconds: float
    ground: Ground
    quests: list[Task]
    items: dict[str, str]
    foes: dict[str, str]
    # By part: what its `read` returned.
    set_ups: dict[Any, Any] = field(default_factory=dict)
    players: int = 1
    sides: tuple[Side, ...] = (Side(),)
    phases: dict[UUID, Chapter] = field(default_factory=dict)
    # A supply may be asked for only what these teams can take, from this time on. None is all teams.
    for_teams: frozenset[str] | None = None
    since: float = 0
    # By a spawn's row: the ids of the sides that can never take it.
    barred: dict[Any, set[str]] = field(default_factory=dict)

    def span_of(self, row: Any) -> Span:
        """When a row's phase runs. A row may have no such field."""
        chapter = self.phases.get(getattr(row, "phase_id", None))  # type: ignore[arg-type]
        return chapter.span if chapter else ALL_ALONG

    def usable_span(self, row: Any) -> Span:
        """When what the row yields counts toward the supply that is asked for."""
        asked = self.for_teams if self.for_teams is not None else {side.id for side in self.sides}
        if not asked.intersection(getattr(row, "team_ids", ()) or asked) - self.barred.get(row, set()):
            return Span(0, 0)
        return self.span_of(row) & (self.since, self.seconds)

    def can_walk_to(self, place: Place, reach_meters: float) -> bool:
        """For what is used from up to this far away."""
        is_near = self.ground.allows(place) or (
            distance(place, self.ground.nearest_allowed(place)) <= reach_meters
        )
        return is_near and not self.is_cut_off(place, reach_meters)

    def is_cut_off(self, place: Place, reach_meters: float) -> bool:
        """Whether it lies on a patch of the field that forbidden ground surrounds, as an island in a lake."""
        if not self.ground.is_limited:
            return False
        mainland, islands = _mainland_and_islands(self.ground)
        if islands.is_empty:
            return False
        point = self.ground.plane.point(place)
        return islands.intersects(point) and mainland.distance(point) > reach_meters

    def moment(self, seconds: float) -> datetime:
        return self.start + timedelta(seconds=seconds)

    def offset(self, moment: datetime) -> float:
        return (moment - self.start).total_seconds()

    def name(self, target: str) -> str:
        return self.items.get(target) or self.foes.get(target, target)


@lru_cache(maxsize=1)
def _mainland_and_islands(ground: Ground) -> tuple[BaseGeometry, BaseGeometry]:
    parts = [part for part in shapely.get_parts(ground.allowed) if part.area]
    lakes = shapely.union_all([shapely.Polygon(ring) for part in parts for ring in part.interiors])
    islands = [part for part in parts if lakes.contains(part.representative_point())]
    return ground.allowed.difference(lakes), shapely.union_all(islands)
