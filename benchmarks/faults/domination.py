"""Two more teams take one control point from each other by its sign, and a marshal gives them points."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import cycle
from random import Random

from benchmarks.faults.link import Link, Row
from tests.support.server import SPOT, GameMaster

FIGHTERS = ("Attackers", "Defenders")
REWARD, HOLD_EVERY_SECONDS = 7, 0.6


class Domination:
    def __init__(self, gm: GameMaster, link: Link, seed: int) -> None:
        self.gm, self.link = gm, link
        self.figures: Counter[str] = Counter()
        self.sides: dict[str, Link] = {}
        for name in FIGHTERS:
            team, player = gm.post("teams", {"name": name})["id"], gm.new_player(f"{name}' runner")
            gm.call("PATCH", f"players/{player.id}", {"teamId": team})
            self.sides[team] = Link(player, link.violations, link.over, Random(f"{seed} {name}"))
        # Out of the other bots' way, at a point a second.
        terms = {"latitude": SPOT["latitude"] - 0.01, "captureSeconds": 1, "pointsPerMinute": 60}
        self._point = gm.post("control-points", {"name": "Hill", **SPOT, **terms})
        self._turns = cycle(self.sides)
        self._set_owner(next(self._turns))

    def capture(self) -> None:
        team = next(self._turns)
        runner, code = self.sides[team], {"code": self._point["signCode"]}
        while not runner.over.is_set():
            # A deadly emission spares them, since they report no position.
            answer = runner.post("control-points/hold", code, keyed=False)
            if answer and answer["ownerTeamId"] == team:
                self.figures["captures"] += 1
                break
            runner.over.wait(HOLD_EVERY_SECONDS)
        runner.post("control-points/release", keyed=False)
        if self.link.post(f"teams/{team}/points", {"amount": REWARD, "reason": "Flag"}):
            self.figures["points given"] += 1

    def stop(self) -> None:
        self._set_owner(None)

    def problems(self, events: list[Row]) -> Iterator[str]:
        """Once it has stopped. Somebody held the point all along, so the clock says what it paid."""
        changes = [one for one in events if one["kind"] in ("control_point.captured", "control_point.freed")]
        if len(changes) - 2 != self.figures["captures"]:
            yield f"{self.figures['captures']} captures were confirmed, but {len(changes) - 2} are on record"
        first, last = events.index(changes[0]), events.index(changes[-1])
        since, until = (datetime.fromisoformat(events[index]["at"]) for index in (first, last))
        skips = (one for one in events[first:last] if one["kind"] == "clock.fast_forwarded")
        due = (until - since).total_seconds() + sum(one["data"]["seconds"] for one in skips)
        due += REWARD * self.figures["points given"]
        scored = sum(team["score"] for team in self.gm.get("scoreboard")["teams"] if team["id"] in self.sides)
        # Each team keeps a part of a point back.
        if not -0.01 <= due - scored < len(self.sides):
            yield f"The fighting teams have {scored} points, but a recount gives {due:.1f}"

    def _set_owner(self, team: str | None) -> None:
        self.gm.post(f"control-points/{self._point['id']}/owner", {"teamId": team})
