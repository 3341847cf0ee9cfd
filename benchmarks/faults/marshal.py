"""A GM at work: hazards, emissions, messages, landmarks and rewards, and what must hold of them."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle
from uuid import uuid4

from benchmarks.faults.link import Link, Row
from benchmarks.faults.market import Market
from tests.support.server import SPOT, GameMaster, Player

METERS_A_DEGREE_NORTH, METERS_A_DEGREE_EAST = 111_250, 69_600
DOSE_A_MINUTE, REWARD, MOST_LANDMARKS = 40, 3, 5
PLANNED_AHEAD_SECONDS = 2


def beside_the_spot(north: float, east: float) -> Row:
    """In metres."""
    return {
        "latitude": SPOT["latitude"] + north / METERS_A_DEGREE_NORTH,
        "longitude": SPOT["longitude"] + east / METERS_A_DEGREE_EAST,
    }


def square(north: float, east: float, side: float) -> Row:
    """Around a point beside the spot."""
    steps = [(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]
    corners = [beside_the_spot(north + up * side / 2, east + right * side / 2) for up, right in steps]
    return {"type": "Polygon", "coordinates": [[[one["longitude"], one["latitude"]] for one in corners]]}


def everything(gm: GameMaster, route: str) -> list[Row]:
    first = gm.get(f"{route}?limit=1000")
    pages = (gm.get(f"{route}?limit=1000&offset={at}") for at in range(1000, first["count"], 1000))
    return [one for page in (first, *pages) for one in page["items"]]


class Marshal:
    def __init__(self, gm: GameMaster, link: Link, market: Market, players: list[Player]) -> None:
        self.gm, self.link, self.market, self.players = gm, link, market, players
        anomaly = {"kind": "anomaly", "dosePerMinute": DOSE_A_MINUTE}
        gm.post("hazards", {**anomaly, "name": "Vortex", "geometry": square(0, 0, 40)})
        gm.post("hazards", {**anomaly, "name": "Burner", "geometry": square(0, 60, 20), "visible": False})
        gm.post("hazards", {"kind": "shelter", "name": "Cellar", "geometry": square(0, 0, 120)})
        self.figures: Counter[str] = Counter()
        # How often each text must have gone out.
        self._texts: dict[str, int] = {}
        self._landmarks: list[str] = []
        self._undone: set[str] = set()
        jobs = [self._send_message, self._move_landmark, self._reward, self._play_trader, self._plan_message]
        self._jobs = cycle([self.delete_and_undo, *jobs, self._start_emission, *jobs, *jobs])

    def work(self) -> None:
        next(self._jobs)()

    def problems(self) -> Iterator[str]:
        sent = Counter(message["text"] for message in everything(self.gm, "messages"))
        for text, times in self._texts.items():
            if sent[text] != times:
                yield f"The message {text} was sent {sent[text]} times, not {times}"
        if sorted(self._landmarks) != sorted(one["id"] for one in everything(self.gm, "landmarks")):
            yield "The landmarks are not those that were acknowledged"
        if lost := self._undone - {one["id"] for one in everything(self.gm, "artifacts")}:
            yield f"{len(lost)} artifact(s) did not return when their deletion was undone"

    def _send_message(self) -> None:
        self._tell("messages", {})

    def _plan_message(self) -> None:
        soon = datetime.now(UTC) + timedelta(seconds=PLANNED_AHEAD_SECONDS)
        # A request that an outage holds up finds that the time has passed.
        self._tell("timed-messages", {"at": soon.isoformat()}, refusals=(422,))

    def _tell(self, route: str, body: Row, refusals: tuple[int, ...] = ()) -> None:
        text = uuid4().hex
        is_taken = self.link.send("POST", route, body | {"text": text}, text, refusals) is not None
        self._texts[text] = int(is_taken)
        self.figures["messages"] += is_taken

    def _move_landmark(self) -> None:
        place = beside_the_spot(self.link.rng.uniform(-50, 50), self.link.rng.uniform(-50, 50))
        if made := self.link.post("landmarks", {"name": "Camp", **place}):
            self._landmarks.append(made["id"])
            self.figures["landmarks"] += 1
        if len(self._landmarks) > MOST_LANDMARKS:
            # A repeated DELETE finds nothing.
            self.link.send("DELETE", f"landmarks/{self._landmarks.pop(0)}", refusals=(404,))

    def delete_and_undo(self) -> None:
        """An artifact, whatever the bots do with it. The other checks must find it as if it had stayed."""
        listed = self.link.send("GET", "artifacts") or {"items": []}
        if not (alone := [one["id"] for one in listed["items"] if not one["poolId"]]):
            return
        chosen = self.link.rng.choice(alone)
        self.link.send("DELETE", f"artifacts/{chosen}", refusals=(404,))
        if changes := self.link.send("GET", "changes?limit=1"):
            # The second has a key of its own, as from a second device.
            for _tap in range(2):
                self.link.send("POST", f"changes/{changes['items'][0]['id']}/undo", None, uuid4().hex, ())
            self._undone.add(chosen)
            self.figures["undos"] += 1

    def _reward(self) -> None:
        player = self.link.rng.choice(self.players)
        if self.link.post(f"players/{player.id}/money", {"amount": REWARD}):
            self.market.note_reward(player, REWARD)

    def _play_trader(self) -> None:
        self.market.deal_at_the_counter(self.link.rng.choice(self.players), self.link)

    def _start_emission(self) -> None:
        if self.link.post("emissions", {"warningSeconds": 5, "deadly": True}):
            self.figures["emissions"] += 1
