"""Two teams, a turncoat, phases and quests on top of the match, and what must hold of them."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle
from typing import Any

from tests.support.server import GameMaster, Player

SECRET = "Red's secret"
SECRET_ARTIFACTS = 2
# Each starts by the calendar, at whatever fault is then under way, and has a quest that only the first win.
PHASES, PHASE_EVERY_SECONDS, WINNERS = 60, 8, 2
XP = 10

Row = dict[str, Any]


class Story:
    def __init__(self, gm: GameMaster, players: list[Player], respawn: Row) -> None:
        self.gm = gm
        red, blue = (gm.post("teams", {"name": name})["id"] for name in ("Red", "Blue"))
        for player, team in zip(players, cycle([red, blue])):
            gm.call("PATCH", f"players/{player.id}", {"teamId": team})
        self.turncoat, self.outsiders = players[0], players[1::2]
        self._sides = cycle([blue, red])
        for _ in range(SECRET_ARTIFACTS):
            gm.spawn(SECRET, teamIds=[red], **respawn)
        self.shared = self._quest("Together", 3, shared=True)
        self.sequel = self._quest("Afterwards", 1, requires=[self.shared])
        self.races = [self._race(number) for number in range(PHASES)]

    def next_turn(self) -> tuple[str, str, Row]:
        """The request with which the turncoat changes sides."""
        return "PATCH", f"players/{self.turncoat.id}", {"teamId": next(self._sides)}

    def problems(self, events: list[Row], read_at: datetime) -> Iterator[str]:
        done = [event for event in events if event["kind"] == "progress.completed"]
        paid = Counter((event["subject_id"], event["player_id"]) for event in done)
        yield from (f"{who} was paid {n} times for {quest}" for (quest, who), n in paid.items() if n > 1)
        winners = Counter(quest for quest, _who in paid)
        yield from (f"{one} had {winners[one]} winners" for one in self.races if winners[one] > WINNERS)
        for quest, who in paid:
            if quest == self.sequel and (self.shared, who) not in paid:
                yield f"{who} finished a quest without its prerequisite"
        starts = Counter(event["subject_id"] for event in events if event["kind"] == "phase.started")
        overdue = read_at - timedelta(seconds=PHASE_EVERY_SECONDS)
        for phase in self.gm.get("phases")["items"]:
            if starts[phase["id"]] != 1 and datetime.fromisoformat(phase["startsAt"]) < overdue:
                yield f"{phase['name']} started {starts[phase['id']]} times"
        board = self.gm.get("scoreboard")
        for side in ("teams", "players"):
            if (total := sum(one["score"] for one in board[side])) != XP * len(done):
                yield f"The {side} have {total} points for {len(done)} quests"

    def _race(self, number: int) -> str:
        start = datetime.now(UTC) + timedelta(seconds=PHASE_EVERY_SECONDS * number + 1)
        phase = self.gm.post("phases", {"name": f"Phase {number}", "startsAt": start.isoformat()})
        return self._quest(f"Race {number}", 1, phaseId=phase["id"], maxCompletions=WINNERS)

    def _quest(self, title: str, count: int, **fields: Any) -> str:
        goal = {"kind": "collect", "targetId": self.gm.artifact_type()["id"], "count": count}
        quest = {"title": title, "objectives": [goal], "rewardXp": XP, "assigned": True, **fields}
        return str(self.gm.post("quests", quest)["id"])
