"""A player with no signal, known to the server only by trails and signs, who keeps count of their dose."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from random import Random
from uuid import uuid4

from benchmarks.faults.link import Body, Link, Row
from benchmarks.faults.marshal import beside_the_spot, square
from tests.support.server import GameMaster, Player

# In metres. Their ground is far from the other bots', and all of it is sheltered from emissions.
NORTH, ANOMALY_EAST, BASE_EAST = 1000, -100, 100
DOSE_A_SECOND, FIXES = 5, 5
CROSSING_SECONDS, STAY_SECONDS, BASE_WAIT_SECONDS = 8, 2, 1
REPEATS = "trails repeated"


class Stopped(Exception):
    pass


def enlist(
    gm: GameMaster, count: int, seed: int, violations: list[str], over: threading.Event
) -> list["Wanderer"]:
    """In a team of their own, or the other bots would have to return at their base."""
    if not count:
        return []
    team = gm.post("teams", {"name": "Wanderers"})["id"]

    def place(kind: str, east: float, side: float, **fields: int) -> Row:
        where = {"geometry": square(NORTH, east, side), "teamIds": [team]}
        return gm.post("hazards", {"kind": kind, "name": f"Far {kind}", **where, **fields})

    place("shelter", 0, 400)
    place("anomaly", ANOMALY_EAST, 60, dosePerMinute=DOSE_A_SECOND * 60)
    sign = place("base", BASE_EAST, 60, waitSeconds=BASE_WAIT_SECONDS)["signCode"]
    players = [gm.new_player(f"Wanderer {number}") for number in range(count)]
    for player in players:
        gm.call("PATCH", f"players/{player.id}", {"teamId": team})
    return [
        Wanderer(player, Link(player, violations, over, Random(f"{seed} {player.name}")), sign, number)
        for number, player in enumerate(players)
    ]


class Wanderer(threading.Thread):
    def __init__(self, player: Player, link: Link, sign: str, number: int) -> None:
        super().__init__()
        self.player, self.link, self._sign = player, link, sign
        self.figures: Counter[str] = Counter()
        self.stopping = threading.Event()
        ways_back = [self._scan_the_sign, self._wait_in_the_base]
        self._ways_back = cycle(ways_back[::-1] if number % 2 else ways_back)
        # As the server last confirmed it.
        self._life: Row = {"dose": 0, "alive": True, "deaths": 0}

    def run(self) -> None:
        try:
            while True:
                self._cross_the_anomaly()
                self._die()
                next(self._ways_back)()
        except Stopped:
            pass
        except Exception as error:
            self._report(f"could not play: {error!r}")

    def problems(self, events: list[Row]) -> Iterator[str]:
        """Once it has stopped."""
        own = Counter(event["kind"] for event in events if event["player_id"] == self.player.id)
        for kind, confirmed in (
            ("sign.scanned", self.figures["signs scanned"]),
            ("life.died", self._life["deaths"]),
            ("life.returned", self.figures["returns by trail or sign"]),
        ):
            if own[kind] != confirmed:
                yield f"{self.player.name} was confirmed {confirmed} of {kind}, but {own[kind]} are on record"

    def _cross_the_anomaly(self) -> None:
        ended_at, due = self._walk(CROSSING_SECONDS), CROSSING_SECONDS * DOSE_A_SECOND
        # The second is a repeat under a new key.
        for _twice in range(2):
            self._send_trail(ANOMALY_EAST, CROSSING_SECONDS, ended_at)
            # The dose began at 0, and is rounded down.
            self._expect_dose(due - 1, due)
        self.figures[REPEATS] += 1

    def _die(self) -> None:
        deaths = self._life["deaths"] + self._life["alive"]
        self._ask("POST", "life/die", {})
        life = self._read_life()
        if (life["alive"], life["deaths"]) != (False, deaths) or life["death"]["atBase"]:
            self._report(f"died for time {deaths}, away from the base, but is {life}")

    def _wait_in_the_base(self) -> None:
        self._send_trail(BASE_EAST, STAY_SECONDS, self._walk(STAY_SECONDS))
        self._expect_return("trail")

    def _scan_the_sign(self) -> None:
        self._walk(STAY_SECONDS)
        self._ask("POST", "signs/scan", {"code": self._sign, "ageSeconds": STAY_SECONDS})
        self.figures["signs scanned"] += 1
        self._expect_return("scan")

    def _walk(self, seconds: float) -> float:
        """It begins after the last answer, so no two walks share a moment. Answers when it ended."""
        is_stopping = self.stopping.wait(seconds + 0.1)
        confirmed, now = self._life, self._read_life()
        if any(now[name] != confirmed[name] for name in ("dose", "alive", "deaths")):
            self._report(f"lost what was confirmed: {confirmed} became {now}")
        if is_stopping:
            raise Stopped
        return time.time()

    def _send_trail(self, east: float, seconds: float, ended_at: float) -> None:
        step, tried_at = seconds / (FIXES - 1), []

        def trail() -> Row:
            tried_at.append(time.time())
            ages = (tried_at[-1] - ended_at + step * left for left in reversed(range(FIXES)))
            fixes = [
                {**beside_the_spot(NORTH + number, east), "accuracy": 5, "ageSeconds": age}
                for number, age in enumerate(ages)
            ]
            return {"fixes": fixes, "phoneTime": (ended_at - seconds) * 1000}

        self._ask("POST", "trail", trail)
        self.figures["trails"] += 1
        self.figures["trails that took several tries"] += len(tried_at) > 1

    def _expect_dose(self, least: int, most: int) -> None:
        dose = self._read_life()["dose"]
        if dose < least:
            self._report(f"lost a confirmed trail: the dose is {dose}, not {least}")
        elif dose > most:
            self._report(f"was dosed twice for a moment: the dose is {dose}, not at most {most}")

    def _expect_return(self, how: str) -> None:
        if self._read_life()["alive"]:
            self.figures["returns by trail or sign"] += 1
        else:
            self._report(f"lost a confirmed {how} at the base: {self._life}")
            raise Stopped

    def _read_life(self) -> Row:
        self._life = self._ask("GET", "life")
        return self._life

    def _ask(self, method: str, route: str, body: Body = None) -> Row:
        answer = self.link.send(method, route, body, uuid4().hex if method == "POST" else "", refusals=())
        if answer is None:
            raise Stopped
        return answer

    def _report(self, what: str) -> None:
        self.link.violations.append(f"{self.player.name} {what}")
