"""The simulated players: what each goes for, and who gets it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from game.rehearsal import walking
from game.rehearsal.obstacles import Risk, has_obstacles, risk_at
from game.rehearsal.progress import Progress, Walker
from game.rehearsal.sides import deal
from world.geo.geometry import Place
from world.geo.ground import Plane
from world.rehearsal.script import HOUR, Side
from world.rehearsal.stage import Spot, Stage


class Take(NamedTuple):
    """A pickup or a kill, with what is needed to do it again on a server."""

    player: int
    spot: Spot
    place: Place | None
    targets: tuple[str, ...]
    claimed_at: float
    at: float
    discards: int


class Crowd:
    """Choices are array operations over all spots or all players, since there is one for every step."""

    def __init__(
        self, stage: Stage, spots: Sequence[Spot], players: int, on_take: Callable[[Take], None] | None
    ) -> None:
        self.stage, self.spots, self.game, self._on_take = stage, spots, stage.script.game, on_take
        self.walkers = [
            Walker(number, stage.rng.uniform(*walking.METERS_PER_SECOND), side)
            for number, side in enumerate(deal(stage.script.sides, players))
        ]
        self.taken: Counter[str] = Counter()
        self.takes_by_hour: Counter[int] = Counter()
        self.sought: set[Spot] = set()
        self.wasted_walks = 0
        # Spots that lay where a team could not get them: what they offered, and by team why not.
        self.obstacles: dict[Spot, tuple[tuple[str, ...], dict[Side, str]]] = {}

        # One pickup counts toward every quest, so a player needs only the largest count of each target.
        self.needs: Counter[str] = Counter()
        for quest in stage.script.quests:
            self.needs |= Counter(quest.needs)
        self._column = {target: n for n, target in enumerate(self.needs)}
        # The last column stands for whatever no quest asks for, and is never wanted.
        self._spare = len(self.needs)
        self._wants = np.zeros((players, self._spare + 1), bool)
        self._idle = np.zeros(players, bool)
        # Positions are complex numbers: metres east and north of the camp.
        self._plane = Plane(_camp(stage, spots))
        self._standing = np.zeros(players, complex)

        self._index = {spot: n for n, spot in enumerate(spots)}
        self._markers = np.zeros(len(spots), complex)
        self._offers = np.full((2, len(spots)), self._spare)
        self._is_extra = np.zeros(len(spots), bool)
        self._vacancies = np.zeros(len(spots), int)
        teams = [getattr(spot.row, "team_ids", ()) for spot in spots]
        self._known_to = {
            side: np.array([not ids or side.id in ids for ids in teams], bool) for side in stage.script.sides
        }
        self._open_to = {side: known.copy() for side, known in self._known_to.items()}
        self._has_obstacles = has_obstacles(stage.script)
        self._risks: dict[Spot, tuple[Place | None, dict[Side, Risk]]] = {}
        stage.on_change = self._notice
        self.progress = Progress(stage, self.walkers, self._want)

    def set_out(self) -> None:
        for walker in self.walkers:
            self._choose(walker)

    def _want(self, walker: Walker, targets: set[str]) -> None:
        self._wants[walker.number] = False
        self._wants[walker.number, [self._column[target] for target in targets]] = True
        if targets and self._idle[walker.number]:
            self._choose(walker)

    def _locate(self, place: Place | None) -> complex:
        return complex(*self._plane.xy(place.longitude, place.latitude)) if place else 0j

    def _notice(self, spot: Spot) -> None:
        index = self._index[spot]
        self._vacancies[index] = 0
        if not spot.offers:
            return
        if self._has_obstacles or not spot.is_reachable:
            self._weigh(spot, index)
        first, last = (self._column.get(spot.offers[end], self._spare) for end in (0, -1))
        self._offers[:, index] = first, last
        is_awaited = any(target in self._column for target in spot.later_offers)
        self._is_extra[index] = spot.is_on_every_map and first == last == self._spare and not is_awaited
        self._markers[index] = self._locate(spot.marker)
        self._vacancies[index] = walking.RIVALS
        if self._idle.any():
            # After everything else of this instant, so that they choose among all that appears in it.
            self.stage.at(self.stage.now, self._wake, index)

    def _weigh(self, spot: Spot, index: int) -> None:
        if spot not in self._risks or self._risks[spot][0] != spot.place:
            sides = [side for side, known in self._known_to.items() if known[index]]
            self._risks[spot] = spot.place, {side: risk_at(self.stage.script, spot, side) for side in sides}
        risks = self._risks[spot][1]
        for side, risk in risks.items():
            self._open_to[side][index] = not risk.obstacle
        if reasons := {side: risk.obstacle for side, risk in risks.items() if risk.obstacle}:
            self.obstacles[spot] = (*spot.offers, *spot.later_offers), reasons

    def _wake(self, index: int) -> None:
        keen = self._wants[:, self._offers[:, index]].any(axis=1) | self._is_extra[index]
        (numbers,) = (self._idle & keen).nonzero()
        for number in numbers[np.abs(self._standing[numbers] - self._markers[index]).argsort(kind="stable")]:
            if not self._vacancies[index]:
                return
            self._choose(self.walkers[number])

    def _choose(self, walker: Walker) -> None:
        wants, is_open = self._wants[walker.number], (self._vacancies > 0) & self._open_to[walker.side]
        if walker.spent:
            is_open[walker.spent] = False
        (choices,) = (is_open & (wants[self._offers[0]] | wants[self._offers[1]])).nonzero()
        if not choices.size:
            (choices,) = (is_open & self._is_extra).nonzero()
        self._idle[walker.number] = not choices.size
        if not choices.size:
            return
        distances = np.abs(self._markers[choices] - self._standing[walker.number])
        nearest = distances.argmin()
        spot, stage = self.spots[choices[nearest]], self.stage
        self._vacancies[choices[nearest]] -= 1
        self.sought.add(spot)
        walk = float(distances[nearest]) * walking.DETOUR / walker.speed
        seconds = walk + spot.search_seconds(walker.speed)
        # They make room before they get there.
        discards = (
            max(walker.carried + 1 - self.game.inventory_slots, 0) if self._fills_slot(spot.offers) else 0
        )
        seconds += discards * walking.DISCARD_SECONDS
        stage.at(stage.now + seconds, self._arrive, walker, spot, spot.version, spot.place, discards)

    def _fills_slot(self, targets: tuple[str, ...]) -> bool:
        return targets[-1] in self.stage.script.items

    def _arrive(self, walker: Walker, spot: Spot, version: int, place: Place | None, discards: int) -> None:
        self._standing[walker.number] = self._locate(place)
        if spot.version != version:
            self.wasted_walks += 1
            self._choose(walker)
            return
        now = self.stage.now
        walker.harm += self._risks[spot][1][walker.side].harm if spot in self._risks else 0
        if walker.harm >= 1:
            self._die(walker)
            self._notice(spot)
            return
        done_at = now + spot.work_seconds()
        take = Take(walker.number, spot, place, spot.offers, now, done_at, discards)
        spot.claim()
        self.stage.at(done_at, self._finish, walker, take)

    def _die(self, walker: Walker) -> None:
        walker.harm, walker.deaths = 0, walker.deaths + 1
        self._standing[walker.number] = 0
        if walker.deaths < (self.game.lives or math.inf):
            self.stage.at(self.stage.now + self.game.return_seconds, self._choose, walker)

    def _finish(self, walker: Walker, take: Take) -> None:
        take.spot.takes += 1
        if take.spot.serves_each_once:
            walker.spent.append(self._index[take.spot])
        take.spot.taken()
        self.taken.update(take.targets)
        self.takes_by_hour[math.floor(take.at / HOUR)] += 1
        walker.carried += self._fills_slot(take.targets) - take.discards
        walker.tally.update(take.targets)
        for target in take.targets:
            self.progress.count(walker, target)
        if self._on_take:
            self._on_take(take)
        self._choose(walker)


def _camp(stage: Stage, spots: Sequence[Spot]) -> Place:
    """Amid the spawns, by the median, so that one stray spawn does not drag it away."""
    places = [spot.place for spot in spots if spot.place] or [Place(0, 0)]
    plane, ground = Plane(places[0]), stage.script.ground
    east, north = np.median([plane.xy(place.longitude, place.latitude) for place in places], axis=0)
    middle = plane.place(float(east), float(north))
    return middle if ground.allows(middle) else ground.nearest_allowed(middle)
