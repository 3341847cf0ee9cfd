"""A played trader and a customer, who make one deal after another at the counter."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random
from uuid import uuid4

from benchmarks.faults.link import Link, Row
from benchmarks.faults.marshal import beside_the_spot
from benchmarks.faults.wanderer import Stopped
from tests.support.server import GameMaster

PRICE, SHELF, REST_SECONDS = 7, 100_000, 0.2
DEALS, NO_DEALS = "deals at the counter", "offers withdrawn or lapsed"


class Haggler(threading.Thread):
    """By card a deal is made at once. By badge the customer confirms, at times while the trader withdraws."""

    def __init__(self, gm: GameMaster, seed: int, violations: list[str], over: threading.Event) -> None:
        super().__init__()
        self._gm, self._customer = gm, gm.new_player("Customer")
        self._ware = gm.post("artifact-types", {"name": "Sausage", "value": PRICE})["id"]
        stock = [{"itemId": self._ware, "price": PRICE, "count": SHELF}]
        self._trader = gm.post("traders", {"name": "Barkeep", "stock": stock, **beside_the_spot(-500, 0)})[
            "id"
        ]
        self._badge = self._customer.get("badge")["text"]
        self.link, self._counter = self.links = [
            Link(api, violations, over, Random(f"{seed} counter {number}"))
            for number, api in enumerate((self._customer, gm))
        ]
        self.figures: Counter[str] = Counter()
        self.stopping = threading.Event()
        self._bought = 0

    def run(self) -> None:
        try:
            me = self._read_me()
            for way in cycle((self._by_card, self._by_badge, self._while_withdrawn)):
                if self.stopping.wait(REST_SECONDS):
                    return
                me = self._deal(way, me)
        except Stopped:
            pass
        except Exception as error:
            self.link.violations.append(f"The counter could not play: {error!r}")

    def problems(self, events: list[Row]) -> Iterator[str]:
        """Once it has stopped."""
        (line,) = self._gm.get(f"traders/{self._trader}")["stock"]
        if SHELF - line["left"] != self._bought:
            yield f"The counter confirmed {self._bought} purchases, but {SHELF - line['left']} left the shelf"

    def _deal(self, way: Callable[[Row], bool], before: Row) -> Row:
        """The customer buys if their bag is empty, and else sells. Answers how they are afterwards."""
        sold, price = [entry["id"] for entry in before["inventory"]], self.link.rng.randint(1, 2 * PRICE)
        basket = {"sell": sold} if sold else {"buy": [{"itemId": self._ware, "count": 1}]}
        total = -price if sold else price
        is_done = way(basket | {"total": total})
        self.figures[DEALS if is_done else NO_DEALS] += 1
        self._bought += is_done and not sold
        after = self._read_me()
        due = before["player"]["money"] - total * is_done, int(bool(sold) != is_done)
        if (held := (after["player"]["money"], len(after["inventory"]))) != due:
            self.link.violations.append(f"After a deal at the counter, money and bag are {held}, not {due}")
        return after

    def _by_card(self, basket: Row) -> bool:
        return self._offer(self._customer.join_url, basket)["state"] == "done"

    def _by_badge(self, basket: Row) -> bool:
        return self.link.post(f"deals/{self._offer(self._badge, basket)['id']}/confirm") is not None

    def _while_withdrawn(self, basket: Row) -> bool:
        deal = self._offer(self._badge, basket)["id"]
        with ThreadPoolExecutor() as pool:
            confirmed = pool.submit(self.link.post, f"deals/{deal}/confirm")
            withdrawn = self._ask(self._counter, "POST", f"counter/deals/{deal}/withdraw")
        if (is_done := confirmed.result() is not None) != (withdrawn["state"] == "done"):
            self.link.violations.append(
                f"The trader was told {withdrawn['state']}, and the customer the reverse"
            )
        return is_done

    def _offer(self, shown: str, basket: Row) -> Row:
        scan = self._ask(self._counter, "POST", "counter/scan", {"traderId": self._trader, "text": shown})
        return self._ask(self._counter, "POST", "counter/deals", {"ticket": scan["ticket"], **basket})

    def _read_me(self) -> Row:
        return self._ask(self.link, "GET", "me")

    def _ask(self, link: Link, method: str, route: str, body: Row | None = None) -> Row:
        if (answer := link.send(method, route, body, uuid4().hex * (method == "POST"), refusals=())) is None:
            raise Stopped
        return answer
