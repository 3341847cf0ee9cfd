"""A simulated phone's outbox. It keeps to the rules that the reference gives for the PDA's."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

import httpx

from benchmarks.event.radio import LOST_ANSWERS_SHARE
from benchmarks.event.records import Deed, Record
from benchmarks.faults.link import Link, Row

PASSING_STATUSES = (429, 503)
ASK_AGAIN_SECONDS = 5


@dataclass
class Entry:
    deed: Deed
    route: str
    # Given its age.
    body: Callable[[float], Row]
    then: Callable[[Row], object]
    key: str = field(default_factory=lambda: uuid4().hex)
    held_until: float = 0


class Outbox:
    def __init__(self, link: Link, record: Record, has_signal: Callable[[], bool] = lambda: True) -> None:
        self.link, self._record, self._has_signal = link, record, has_signal
        self.entries: list[Entry] = []

    def put(
        self,
        deed: Deed,
        route: str,
        body: Row | Callable[[float], Row] | None = None,
        *,
        aged: bool = False,
        then: Callable[[Row], object] = lambda answer: None,
    ) -> None:
        """`then` gets the answer, unless that is a refusal."""

        def plain(age: float) -> Row:
            return (body or {}) | ({"ageSeconds": age} if aged else {})

        self._record.deeds.append(deed)
        self.entries.append(Entry(deed, route, body if callable(body) else plain, then))

    def flush(self) -> None:
        """Calls for help go first, and what the server holds up steps aside."""
        while ready := [one for one in self.entries if one.held_until <= time.time()]:
            entry = min(ready, key=lambda one: not one.route.startswith("sos"))
            if not (self._has_signal() and self._deliver(entry)):
                break
        for entry in self.entries:
            entry.deed.has_waited = True

    def _deliver(self, entry: Entry) -> bool:
        """False if there was no answer."""
        link, deed, sent_at = self.link, entry.deed, time.time()
        body = entry.body(sent_at - deed.done_at)
        if link.rng.random() < LOST_ANSWERS_SHARE:
            link.lose_answer(entry.route, body, entry.key)
            return False
        try:
            response = link.api.request("POST", entry.route, body, entry.key)
        except httpx.TransportError:
            return False
        if response.status_code in PASSING_STATUSES or not self._has_signal():
            return False
        link.figures["answers replayed"] += "Idempotent-Replayed" in response.headers
        is_json = "json" in response.headers.get("Content-Type", "")
        answer = (is_json and response.content and response.json()) or {}
        if response.is_success:
            deed.answer = answer
        elif answer.get("error", {}).get("waits"):
            entry.held_until = time.time() + ASK_AGAIN_SECONDS
            return True
        else:
            deed.reason = answer.get("error", {}).get("message", "")
            link.figures[f"refused with {answer.get('error', {}).get('code')}"] += 1
            if response.status_code not in (404, 409):
                link.violations.append(
                    f"{entry.route} answered {response.status_code}: {response.text[:300]}"
                )
        deed.sent_at, deed.ended_at = sent_at, time.time()
        self.entries.remove(entry)
        if response.is_success:
            entry.then(answer)
        return True
