"""Areas that a player can enter and leave, and when they have. `world.tracking.crossings` follows them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any, NamedTuple, Protocol, TypeAlias
from uuid import UUID

import numpy as np
import shapely

from world.geo import belief
from world.geo.belief import LONG_SILENCE, MOMENT, WANDER_METERS, Sighting, Track
from world.geo.fixes import Fix
from world.geo.geometry import Place
from world.geo.ground import Plane, first_corner

FIXES_TO_ENTER = 3
# These lie above this package, which reads no database.
Game: TypeAlias = Any
Lock: TypeAlias = Any
Player: TypeAlias = Any


class Outlined(Protocol):
    """An area, or a system's row that is drawn like one."""

    @property
    def name(self) -> str: ...
    @property
    def geometry(self) -> Any: ...


class Region:
    """What the areas cover or, if `inverted`, all the rest. Its name is the first one's."""

    def __init__(self, areas: Sequence[Outlined], *, inverted: bool = False) -> None:
        self.name, self.inverted = areas[0].name, inverted
        self._plane = Plane(first_corner(areas[0].geometry))
        outlines = [shapely.make_valid(self._plane.flatten(area.geometry)) for area in areas]
        self._shape = shapely.union_all(outlines)
        self._edge = self._shape.boundary
        shapely.prepare(self._shape)
        # Nobody can be 10 m inside a narrow area, so there half way to its middle is enough.
        parts = () if inverted else shapely.get_parts(self._shape)
        self._narrow = [
            (part, radius / 2)
            for part in parts
            if part.area and (radius := shapely.maximum_inscribed_circle(part).length)
        ]

    def meters_outside(self, place: Place) -> float:
        """Negative inside."""
        point = self._plane.point(place)
        meters = float(self._edge.distance(point))
        return -meters if self._shape.intersects(point) != self.inverted else meters

    def surely_holds(self, fix: Fix) -> bool:
        x, y = self._plane.xy(fix.longitude, fix.latitude)
        if shapely.intersects_xy(self._shape, x, y) == self.inverted:
            return False
        margins = [max(fix.accuracy, WANDER_METERS)]
        if fix.is_usable:
            margins += [enough for part, enough in self._narrow if shapely.intersects_xy(part, x, y)]
        return -self.meters_outside(fix.place) > min(margins)


def meters_outside_nearest(
    regions: Sequence[Region], fixes: Sequence[Fix], reaches: Sequence[float]
) -> list[float]:
    """The least `meters_outside` of each fix, for thousands. Beyond a fix's reach it may be infinite."""
    longitudes, latitudes = np.array([(fix.longitude, fix.latitude) for fix in fixes]).T
    reach, least = np.array(reaches), np.full(len(fixes), np.inf)
    for region in regions:
        assert not region.inverted
        x, y = region._plane.xy(longitudes, latitudes)
        west, south, east, north = region._shape.bounds
        near = (x >= west - reach) & (x <= east + reach) & (y >= south - reach) & (y <= north + reach)
        points = shapely.points(x[near], y[near])
        signs = np.where(shapely.intersects(region._shape, points), -1, 1)
        least[near] = np.minimum(least[near], signs * shapely.distance(region._edge, points))
    return least.tolist()


@dataclass(frozen=True)
class Fence:
    # The same from one reading to the next, such as an area's id.
    key: str
    # A move from one of these into another is no crossing.
    regions: Sequence[Region]

    @classmethod
    def around(cls, area: Any) -> "Fence":
        """Of an area, or any row with a `name` and a `geometry`."""
        return cls(str(area.pk), [Region([area])])

    def region_of(self, fix: Fix) -> Region | None:
        return next((region for region in self.regions if region.surely_holds(fix)), None)

    def has_entered(self, track: Track) -> bool:
        inside = list(takewhile(lambda seen: self.region_of(seen.fix), _unbroken(track)[:FIXES_TO_ENTER]))
        if len(inside) < 2 or track.latest != track.believed:
            return False
        return len(inside) == FIXES_TO_ENTER or inside[0].at - inside[-1].at >= MOMENT

    def holds(self, track: Track) -> bool:
        """Whether the last fix is believed, and inside with no margin."""
        place = track.believed.fix.place
        return track.latest == track.believed and any(one.meters_outside(place) <= 0 for one in self.regions)

    def has_left(self, track: Track, since: datetime) -> bool:
        trail = tuple(seen for seen in reversed(_unbroken(track)) if seen.at >= since)
        return bool(trail) and belief.has_left(
            track._replace(trail=trail), lambda place: min(one.meters_outside(place) for one in self.regions)
        )


class SignFence(Fence):
    """Entered by scanning a sign. No GPS has confirmed that, so one believed fix elsewhere ends it."""

    def has_entered(self, track: Track) -> bool:
        return False

    def has_left(self, track: Track, since: datetime) -> bool:
        fix, at = track.believed
        meters = min(region.meters_outside(fix.place) for region in self.regions)
        return at > since and fix.is_usable and belief.is_outside(meters, fix)


def _unbroken(track: Track) -> list[Sighting]:
    """Newest first, back to the last long silence, in which another process may have heard otherwise."""
    run = [track.latest]
    for seen in reversed(track.trail[:-1]):
        if run[-1].at - seen.at > LONG_SILENCE:
            break
        run.append(seen)
    return run


class Inside(NamedTuple):
    player_id: UUID
    fence: Fence
    seen: Sighting


@dataclass(frozen=True, kw_only=True, eq=False)
class Watch:
    # A model that extends `Stay`.
    stays: type[Any]
    # A game's fences. They are read again after an event about the game, an area or an import, about
    # the subject of any system of the watch's own app, or about one of `subjects`.
    fences: Callable[[Game], Iterable[Fence]]
    subjects: tuple[str, ...] = ()
    # Whoever has sent no believed fix for so long has left. With None, they stay until a fix says otherwise.
    leaves_after: timedelta | None = LONG_SILENCE
    # Whether the fixes that a phone sends late count too. `lock.happened_at` is then the fix's time.
    takes_trails: bool = False
    # While this is false, nobody enters or leaves. It makes no query.
    is_on: Callable[[Game, datetime], bool] = lambda game, now: True
    entered: Callable[[Lock, Player, Fence, Sighting], None]
    # Given the fence's key, since a fence that is gone is left too.
    left: Callable[[Lock, Player, str], None] = lambda lock, player, key: None
    # Told outside the lock, in batches, of the believed fixes of those who are inside.
    stayed: Callable[[Game, list[Inside]], None] = lambda game, inside: None


@dataclass(frozen=True, kw_only=True, eq=False)
class Terrain:
    """Ground on which every step counts, with no margin for entering or leaving."""

    # What `walked` needs of a game, or None if it has no such ground. It is kept as a watch's fences are.
    read: Callable[[Game], Any]
    subjects: tuple[str, ...] = ()
    # Told outside the lock, in batches, of each player's track after each believed fix, oldest first.
    walked: Callable[[Game, Any, Mapping[UUID, list[Track]]], None]
