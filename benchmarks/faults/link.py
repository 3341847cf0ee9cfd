"""A client's HTTP: it repeats a request until it is answered, and can lose answers on purpose."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from random import Random
from typing import Any
from uuid import uuid4

import httpx

from tests.support.server import Api

RETRY_SECONDS = 0.3
# A hang-up this soon finds the request queued, under way or just answered.
LONGEST_WAIT_BEFORE_HANGING_UP = 0.03
REFUSALS = (409, 429)

Row = dict[str, Any]
# A body that holds ages is made anew for each try, as on the PDA.
Body = Row | Callable[[], Row] | None


class Link:
    def __init__(self, api: Api, violations: list[str], over: threading.Event, rng: Random) -> None:
        self.api, self.violations, self.over, self.rng = api, violations, over, rng
        # While set, the first answer to each request never arrives.
        self.lossy = threading.Event()
        self.figures: Counter[str] = Counter()
        # By route: the requests that were under way and got no answer, or a 503.
        self.unanswered: Counter[str] = Counter()
        self.on_send: Callable[[str], None] = lambda route: None
        # How long the latest answers took.
        self.seconds: deque[float] = deque(maxlen=1000)

    def post(self, route: str, body: Row | None = None, *, keyed: bool = True) -> Row | None:
        return self.send("POST", route, body, uuid4().hex if keyed else "")

    def send(
        self,
        method: str,
        route: str,
        body: Body = None,
        key: str = "",
        refusals: tuple[int, ...] = REFUSALS,
    ) -> Row | None:
        """The answer's JSON, which is empty if it has none. None if the server refuses."""
        make_body = body if callable(body) else lambda: body
        self.on_send(route)
        if self.lossy.is_set() and method == "POST":
            self.lose_answer(route, make_body(), key)
        was_cut_off = False
        while not self.over.is_set():
            began = time.monotonic()
            try:
                response = self.api.request(method, route, make_body(), key)
            except httpx.ConnectError:
                self.over.wait(RETRY_SECONDS)
                continue
            except httpx.TransportError:
                pass
            else:
                if response.status_code != 503:
                    self.seconds.append(time.monotonic() - began)
                    return self._read(route, response, refusals)
            self.figures["requests cut off or answered 503"] += 1
            self.unanswered[route] += not was_cut_off
            was_cut_off = True
            self.over.wait(RETRY_SECONDS)
        return None

    def _read(self, route: str, response: httpx.Response, refusals: tuple[int, ...]) -> Row | None:
        self.figures["answers replayed"] += "Idempotent-Replayed" in response.headers
        if response.is_success:
            return (response.content and response.json()) or {}
        if response.status_code not in refusals:
            self.violations.append(f"{route} answered {response.status_code}: {response.text}")
        return None

    def lose_answer(self, route: str, body: Row | None, key: str) -> None:
        """Either the whole answer is dropped, or the client hangs up and its repeat races the request."""
        http = self.api.server.http
        wait = self.rng.choice([http.timeout.read, self.rng.uniform(0.001, LONGEST_WAIT_BEFORE_HANGING_UP)])
        headers = self.api.headers | ({"Idempotency-Key": key} if key else {})
        timeout = httpx.Timeout(http.timeout.connect, read=wait)
        try:
            http.post(self.api.prefix + route, json=body, headers=headers, timeout=timeout)
        except httpx.ConnectError:
            return
        except httpx.TransportError:
            pass
        self.figures["answers lost"] += 1
        self.unanswered[route] += 1
