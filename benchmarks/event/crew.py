"""The crew, on the server's own network: a desk that takes calls for help, and a GM who runs the day."""

import threading
import time
from collections.abc import Callable
from itertools import cycle
from random import Random
from uuid import uuid4

from benchmarks.event.field import PRICE, Field, somewhere
from benchmarks.event.laptops import Loss
from benchmarks.event.outbox import Outbox
from benchmarks.event.records import Deed, Gain, Mark, Record
from benchmarks.faults.link import Link, Row
from tests.support.server import Player

SKIP_EVERY_SECONDS, JOB_EVERY_SECONDS = 15, 2
TAKE_AFTER_SECONDS, CLOSE_AFTER_SECONDS = 4, 14


class Desk:
    def __init__(self, link: Link) -> None:
        self._link = link
        # By a call's words: when the desk had read them, and pressed the button that takes the call.
        self.taken_at: dict[str, float] = {}
        self._seen_at: dict[str, float] = {}

    def run(self) -> None:
        while not self._link.over.wait(2):
            for state in ("open", "taken"):
                for alert in (self._link.send("GET", f"alerts?state={state}") or {"items": []})["items"]:
                    self._attend(alert)

    def _attend(self, alert: Row) -> None:
        waited = time.time() - self._seen_at.setdefault(alert["text"], time.time())
        is_new = alert["state"] == "open" or alert["unseen"]
        if waited > (TAKE_AFTER_SECONDS if is_new else CLOSE_AFTER_SECONDS):
            if is_new:
                for update in alert["updates"]:
                    self.taken_at.setdefault(update["text"], time.time())
            route, seen = f"alerts/{alert['id']}/{'take' if is_new else 'close'}", len(alert["updates"])
            # The spare may not have it.
            self._link.send("POST", route, {"updatesSeen": seen}, uuid4().hex, refusals=(404, 409))


class Director:
    def __init__(self, field: Field, players: list[Player], link: Link) -> None:
        self._field, self._players, self._link, self._rng = field, players, link, Random(link.rng.random())
        self.record = Record()
        self.outbox = Outbox(link, self.record)
        self._turn = threading.RLock()

    def run(self, until: threading.Event, seconds_due: Callable[[], float]) -> None:
        """`seconds_due` is how far the game's clock is behind its plan."""
        often = [self._deal, self._pay, self._tell, self._deal, self._give_points, self._grant]
        seldom = [self._undo, self._reveal, self._set_holder, self._settle_dispute, self._move_landmark]
        jobs, skipped_at = cycle(job for one in seldom for job in (one, *often)), time.time()
        while not until.wait(JOB_EVERY_SECONDS):
            if time.time() - skipped_at >= SKIP_EVERY_SECONDS:
                self.skip(seconds_due())
                skipped_at = time.time()
            next(jobs)()

    def skipped(self, loss: Loss | None) -> float:
        skips = [one for one in self.record.deeds if one.name == "fast-forwards" and one.answer is not None]
        kept = (one for one in skips if not (loss and one.ended_at > loss.since and one.sent_at < loss.until))
        return sum(float(one.mark({}).detail) for one in kept)

    def skip(self, seconds: float) -> None:
        if (whole := round(seconds)) > 0:
            deed = Deed("fast-forwards", lambda answer: Mark("clock.fast_forwarded", None, str(whole)))
            self.do(deed, "game/fast-forward", {"seconds": whole})

    def pause(self, seconds: float) -> None:
        with self._turn:
            self.do(Deed("pauses"), "game/pause")
            time.sleep(seconds)
            self.do(Deed("resumes"), "game/resume")

    def start_emission(self) -> None:
        self.do(Deed("deadly emissions"), "emissions", {"warningSeconds": 10, "deadly": True})

    def ask_roll_call(self) -> None:
        self.do(Deed("roll calls"), "roll-call/ask")

    def do(self, deed: Deed, route: str, body: Row | None = None) -> Row | None:
        with self._turn:
            self.outbox.put(deed, route, body)
            while self.outbox.flush() or (deed.ended_at is None and not self._link.over.wait(0.3)):
                pass
        return deed.answer

    def _deal(self) -> None:
        player, total = self._rng.choice(self._players), PRICE + 1
        card = {"traderId": self._field.trader, "text": player.join_url}
        if scan := self.do(Deed("cards scanned"), "counter/scan", card):
            ware = {"itemId": self._rng.choice([self._field.medkit, self._field.bandage]), "count": 1}
            deed = _deed("deals at the counter", Mark("trader.traded", player.id, str(total)), -total, 1)
            self.do(deed, "counter/deals", {"ticket": scan["ticket"], "buy": [ware], "total": total})

    def _pay(self) -> None:
        player = self._rng.choice(self._players)
        deed = _deed("payments", Mark("money.given", player.id), money=3)
        self.do(deed, f"players/{player.id}/money", {"amount": 3})

    def _grant(self) -> None:
        player = self._rng.choice(self._players)
        deed = _deed("grants", Mark("bag.granted", player.id), items=1)
        self.do(deed, f"players/{player.id}/inventory", {"itemId": self._field.bandage})

    def _give_points(self) -> None:
        team, reason = self._rng.choice(self._field.teams), uuid4().hex
        mark, gain = Mark("points.given", None, reason), Gain(team, points=11)
        deed = Deed("points given", lambda answer: mark, lambda answer: [gain])
        self.do(deed, f"teams/{team}/points", {"amount": gain.points, "reason": reason})

    def _tell(self) -> None:
        text, team = uuid4().hex, self._rng.choice(self._field.teams)
        deed = Deed("messages", lambda answer: Mark("message.sent", None, text))
        self.do(deed, "messages", {"text": text, "teamIds": [team]})

    def _reveal(self) -> None:
        reveal = {"playerId": self._rng.choice(self._players).id, "toTeamIds": self._field.teams[:1]}
        self.do(Deed("reveals"), "reveals", reveal | {"seconds": 600})

    def _set_holder(self) -> None:
        point, team = self._rng.choice(self._field.points), self._rng.choice(self._field.teams)
        self.do(Deed("holders set"), f"control-points/{point['id']}/owner", {"teamId": team})

    def _settle_dispute(self) -> None:
        for claim in self._read("disputes")[:1]:
            self.do(Deed("disputes dismissed"), f"disputes/{claim['id']}/dismiss")

    def _move_landmark(self) -> None:
        self.do(Deed("landmarks"), "landmarks", {"name": "Camp", **somewhere(self._rng)})

    def _undo(self) -> None:
        for artifact in self._read("artifacts?offset=8&limit=1"):
            self._link.send("DELETE", f"artifacts/{artifact['id']}", refusals=(404,))
            for change in self._read("changes?limit=1"):
                self.do(Deed("undos"), f"changes/{change['id']}/undo")

    def _read(self, route: str) -> list[Row]:
        return (self._link.send("GET", route) or {"items": []})["items"]


def _deed(name: str, mark: Mark, money: int = 0, items: int = 0) -> Deed:
    return Deed(name, lambda answer: mark, lambda answer: [Gain(str(mark.player_id), money, items)])
