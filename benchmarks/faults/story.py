"""Two teams, a turncoat, phases and quests on top of the match, and what must hold of them."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle
from typing import Any

from benchmarks.faults.domination import FIGHTERS
from benchmarks.faults.link import Row
from tests.support.server import GameMaster, Player

SECRET = "Red's secret"
SECRET_ARTIFACTS = 2
# Each starts by the calendar, at whatever fault is then under way, and has a quest that only the first win.
WINNERS = 2
GRACE = timedelta(seconds=8)
XP = 10


class Story:
    def __init__(
        self, gm: GameMaster, players: list[Player], respawn: Row, phases: int, phase_every: float
    ) -> None:
        self.gm, self._phase_every = gm, phase_every
        self._wanted = gm.artifact_type()["id"]
        red, blue = (gm.post("teams", {"name": name})["id"] for name in ("Red", "Blue"))
        for player, team in zip(players, cycle([red, blue])):
            gm.call("PATCH", f"players/{player.id}", {"teamId": team})
        self.turncoat, self.outsiders = players[0], players[1::2]
        self._sides = cycle([blue, red])
        self.secrets = {gm.spawn(SECRET, teamIds=[red], **respawn)["id"] for _ in range(SECRET_ARTIFACTS)}
        self.shared = self._quest("Together", 3, shared=True)
        self.sequel = self._quest("Afterwards", 1, requires=[self.shared])
        self.races = [self._race(number) for number in range(phases)]

    def next_turn(self) -> tuple[str, str, Row]:
        """The request with which the turncoat changes sides."""
        return "PATCH", f"players/{self.turncoat.id}", {"teamId": next(self._sides)}

    def problems(self, events: list[Row], read_at: datetime) -> Iterator[str]:
        done = [event for event in events if event["kind"] == "progress.completed"]
        paid = Counter((event["subject_id"], event["player_id"]) for event in done)
        yield from (f"{who} was paid {n} times for {quest}" for (quest, who), n in paid.items() if n > 1)
        winners = Counter(quest for quest, _who in paid)
        yield from (f"{one} had {winners[one]} winners" for one in self.races if winners[one] > WINNERS)
        yield from self._early_sequels(done)
        starts = Counter(event["subject_id"] for event in events if event["kind"] == "phase.started")
        overdue = read_at - GRACE
        for phase in self.gm.get("phases")["items"]:
            if starts[phase["id"]] != 1 and datetime.fromisoformat(phase["startsAt"]) < overdue:
                yield f"{phase['name']} started {starts[phase['id']]} times"
        board = self.gm.get("scoreboard")
        board["teams"] = [team for team in board["teams"] if team["name"] not in FIGHTERS]
        # A team scores a shared quest once, however many members it pays.
        alone = sum(event["subject_id"] != self.shared for event in done)
        together = sum(event["kind"] == "progress.team_completed" for event in events)
        for side, count in (("teams", alone + together), ("players", len(done))):
            if (total := sum(one["score"] for one in board[side])) != XP * count:
                yield f"The {side} have {total} points for {count} quests"

    def _early_sequels(self, done: list[Row]) -> Iterator[str]:
        unlocked: set[str] = set()
        for event in done:
            if event["subject_id"] == self.shared:
                # Who joins a team later is not paid, but has what it unlocks. The audit knows which team.
                unlocked |= {event["player_id"], self.turncoat.id}
            elif event["subject_id"] == self.sequel and event["player_id"] not in unlocked:
                yield f"{event['player_id']} finished a quest without its prerequisite"

    def _race(self, number: int) -> str:
        start = datetime.now(UTC) + timedelta(seconds=self._phase_every * number + 1)
        phase = self.gm.post("phases", {"name": f"Phase {number}", "startsAt": start.isoformat()})
        return self._quest(f"Race {number}", 1, phaseId=phase["id"], maxCompletions=WINNERS)

    def _quest(self, title: str, count: int, **fields: Any) -> str:
        goal = {"kind": "collect", "targetId": self._wanted, "count": count}
        quest = {"title": title, "objectives": [goal], "rewardXp": XP, "assigned": True, **fields}
        return str(self.gm.post("quests", quest)["id"])
