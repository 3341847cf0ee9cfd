"""A patient who is hit again and again, and two medics who race to treat each wound."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random
from uuid import uuid4

from benchmarks.faults.link import Link, Row
from benchmarks.faults.wanderer import Stopped
from tests.support.server import GameMaster

# About two of the GM's skips.
BLEED_OUT_SECONDS = 60
REST_SECONDS = 0.5
TREATMENTS, UNDONE = "treatments", "treatments after an assumed bleed-out"


class Squad(threading.Thread):
    """In a team of their own, so that no other bot's PDA changes."""

    def __init__(self, gm: GameMaster, seed: int, violations: list[str], over: threading.Event) -> None:
        super().__init__()
        gm.call("PATCH", "game", {"bleedOutSeconds": BLEED_OUT_SECONDS})
        self._bandage = gm.post("artifact-types", {"name": "Bandage", "treatsWounds": True})["id"]
        team = gm.post("teams", {"name": "Squad"})["id"]
        self._patient, *self._medics = players = [
            gm.new_player(name) for name in ("Patient", "Medic 1", "Medic 2")
        ]
        for player in players:
            gm.call("PATCH", f"players/{player.id}", {"teamId": team})
        self.link, self._gm, *self._medic_links = (
            Link(api, violations, over, Random(f"{seed} squad {number}"))
            for number, api in enumerate((self._patient, gm, *self._medics))
        )
        self.figures: Counter[str] = Counter()
        self.stopping = threading.Event()
        # By medic: how often they were told that they treated.
        self._told: Counter[str] = Counter()

    @property
    def links(self) -> list[Link]:
        return [self.link, self._gm, *self._medic_links]

    def run(self) -> None:
        try:
            for medic in self._medics:
                self._restock(medic.id)
            for is_late in cycle((False, True)):
                self._round(is_late=is_late)
        except Stopped:
            pass
        except Exception as error:
            self.link.violations.append(f"The squad could not play: {error!r}")

    def problems(self, events: list[Row]) -> Iterator[str]:
        """Once it has stopped."""
        counts = Counter((event["kind"], event["player_id"]) for event in events)
        if (treated := counts["life.treated", self._patient.id]) != self._told.total():
            yield f"The medics were told of {self._told.total()} treatments, but {treated} are on record"
        for medic in self._medics:
            if (used := counts["bag.treated_with", medic.id]) != self._told[medic.id]:
                yield f"{medic.name} was told of {self._told[medic.id]} treatments, but used {used} medkits"

    def _round(self, *, is_late: bool) -> None:
        self._rest()
        while not (before := self._life())["alive"] or before["wound"]:
            self._rest()
        wound = (self.link.post("life/hit", {}) or {}).get("wound")
        treated_at = time.time()
        while wound and is_late and self._life()["wound"]:
            self._rest()
        if not wound:
            return

        def treat(link: Link) -> Row | None:
            def body() -> Row:
                return {"code": wound["code"], "ageSeconds": time.time() - treated_at}

            return link.send("POST", "life/treat", body, uuid4().hex)

        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(treat, self._medic_links))
        winners = [medic for medic, answer in zip(self._medics, answers, strict=True) if answer]
        self._told.update(medic.id for medic in winners)
        after = self._life()
        if len(winners) > 1:
            self.link.violations.append("Two medics were told that they treated one wound")
        # After an outage, the treatment may really have been too late.
        if winners and (not after["alive"] or after["wound"] or after["deaths"] != before["deaths"]):
            self.link.violations.append(f"A confirmed treatment was lost: {before} became {after}")
        self.figures[UNDONE if is_late else TREATMENTS] += bool(winners)
        for medic in winners:
            self._restock(medic.id)

    def _restock(self, medic_id: str) -> None:
        self._gm.post(f"players/{medic_id}/inventory", {"itemId": self._bandage})

    def _rest(self) -> None:
        if self.stopping.wait(REST_SECONDS):
            raise Stopped

    def _life(self) -> Row:
        if (life := self.link.send("GET", "life", refusals=())) is None:
            raise Stopped
        return life
