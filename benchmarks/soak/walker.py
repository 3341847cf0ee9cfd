"""The fault harness's bot at a human pace: it walks to what it wants, and stands about in between."""

import math
import time
from functools import partial

from benchmarks.faults.bot import Action, Bot
from benchmarks.faults.link import Row
from benchmarks.faults.marshal import METERS_A_DEGREE_EAST, METERS_A_DEGREE_NORTH, beside_the_spot
from tests.support.server import SPOT, Player, fix_at

HALF_FIELD_METERS = 200
FIX_EVERY_SECONDS, METERS_A_SECOND = 10, 2
LONGEST_REST_SECONDS = 120
FULL_ENOUGH = 15


def meters_between(one: Row, other: Row) -> float:
    north, east = (one[axis] - other[axis] for axis in ("latitude", "longitude"))
    return math.hypot(north * METERS_A_DEGREE_NORTH, east * METERS_A_DEGREE_EAST)


class Walker(Bot):
    place: Row

    def run(self, began: float, players: list[Player]) -> None:
        self.place = beside_the_spot(*(self.rng.uniform(-HALF_FIELD_METERS, HALF_FIELD_METERS) for _ in "NE"))
        self.over.wait(self.rng.uniform(0, FIX_EVERY_SECONDS))
        while not self.over.is_set():
            until = time.monotonic() + self.rng.uniform(0, LONGEST_REST_SECONDS)
            while self._report() and time.monotonic() < until:
                pass
            self.play(self._choose())

    def walk_to(self, state: Row, kind: str) -> Row | None:
        places = [one | one.get("spot", {}) for one in state["markers"].values() if one["kind"] == kind]
        nearest = sorted(places, key=partial(meters_between, self.place))[:3]
        goal = self.rng.choice(nearest) if nearest else None
        return goal if goal and self._reach(goal) else None

    def _choose(self) -> Action:
        weights: dict[Action, float] = {
            self.pick_up: 4,
            self.pick_up_late: 1,
            self.attack: 3,
            self.take: 2,
            partial(self.scan, self.rng.choice(self.codes)): 2,
            self._deal: 3,
            self._tidy_bag: 3,
            self.heal: 1,
            self.read_message: 1,
            self._look_up: 1,
            self._lose_signal: 1,
            self.call_for_help: 0.2,
        }
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def _deal(self, state: Row) -> None:
        """A trade, a hand-over or a looting, as the market's beats go."""
        beat = self.rng.randrange(3)
        if beat or self._reach(SPOT):
            self.market.act(self.player, self.link, beat, self.rng.random() < 0.4, self.phone.map or state)

    def _tidy_bag(self, state: Row) -> None:
        for entry in state["inventory"][FULL_ENOUGH:]:
            self.discard({"inventory": [entry]})

    def _look_up(self, state: Row) -> None:
        self.link.send("GET", self.rng.choice(["scoreboard", f"traders/{self.market.trader}", "badge"]))

    def _lose_signal(self, state: Row) -> None:
        self.phone.hang_up()
        self.link.post("location", fix_at(self.place), keyed=False)

    def _reach(self, goal: Row) -> bool:
        while (left := meters_between(self.place, goal)) > 1:
            share = min(METERS_A_SECOND * FIX_EVERY_SECONDS / left, 1)
            self.place = {axis: at + (goal[axis] - at) * share for axis, at in self.place.items()}
            if not self._report():
                return False
        return True

    def _report(self) -> bool:
        """Sends the next fix when it is due. False once play has stopped."""
        if self.over.wait(FIX_EVERY_SECONDS) or self.resting.is_set():
            return False
        self.phone.send({"type": "location", **fix_at(self.place)})
        return True
