"""A trader with little stock, hand-overs and looting on top of the match, and what must hold of them."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from benchmarks.faults.link import Link, Row
from tests.support.server import SPOT, GameMaster, Player, fix_at

STARTING_MONEY, PRICE, VALUE, SHELF = 1000, 7, 5, 2
# The others wait a little for a code, and under load get to it some beats after it was shown.
WAITING_SECONDS, SHOWING_SECONDS = 0.4, 2
# Longer than one of the GM's skips, so that a body lies long enough to be looted.
RETURN_SECONDS = 30


class Market:
    """Its books hold only what the bots were told. Every request has a key, so no answer leaves a doubt."""

    def __init__(self, gm: GameMaster, showing_seconds: float = SHOWING_SECONDS) -> None:
        """Before the players are made, who get the starting money."""
        self.gm, self._showing_seconds = gm, showing_seconds
        rules = {"startingMoney": STARTING_MONEY, "hitButton": True, "returnSeconds": RETURN_SECONDS}
        gm.call("PATCH", "game", rules)
        self.medkit = gm.post("artifact-types", {"name": "Medkit", "value": VALUE, "heals": 50})["id"]
        stock = [{"itemId": self.medkit, "price": PRICE, "count": SHELF, "restockMinutes": 1}]
        self.trader = gm.post("traders", {"name": "Sidorovich", "stock": stock, **SPOT})["id"]
        self.figures: Counter[str] = Counter()
        # By player: how their money has changed, and how often each entry came less how often it went.
        self.money: Counter[str] = Counter()
        self.moved: dict[str, Counter[str]] = defaultdict(Counter)
        # By player: every entry that they were handed or have looted.
        self.received: dict[str, set[str]] = defaultdict(set)
        self._bought: Counter[str] = Counter()
        self._used_codes: Counter[str] = Counter()
        # The latest gift and the latest body, each with its host and the end of its showing.
        self._shown: dict[bool, tuple[Player, Row, float]] = {}
        self._books = threading.Condition()

    def act(self, player: Player, link: Link, beat: int, is_host: bool, state: Row) -> None:
        """On each beat one bot is the host, for whose code the others race."""
        send, rng = link.post, link.rng
        some = rng.sample(state["inventory"], min(len(state["inventory"]), rng.randrange(3)))
        if beat % 3 == 0:
            self._trade(player, send, some, buys=rng.random() < 0.7 or not some)
        elif not is_host:
            self._race_for_code(player, send, is_gift=beat % 3 == 1)
        elif beat % 3 == 1:
            gift = {"entryIds": [entry["id"] for entry in some], "money": rng.randint(1, 20)}
            if made := send("handovers", gift):
                self._show(player, {"code": made["code"], **gift})
        elif send("life/die", {}) is not None:
            with self._books:
                self.figures["deaths"] += 1
            if (me := link.send("GET", "me")) and (code := me["player"]["lootCode"]):
                self._show(player, {"code": code})

    def deal_at_the_counter(self, player: Player, gm: Link) -> None:
        """A played trader scans the player's card, and lets a medkit go below its price."""
        if scan := gm.post("counter/scan", {"traderId": self.trader, "text": player.join_url}):
            deal = {
                "ticket": scan["ticket"],
                "buy": [{"itemId": self.medkit, "count": 1}],
                "total": PRICE - 1,
            }
            if (made := gm.post("counter/deals", deal)) and made["state"] == "done":
                with self._books:
                    self.figures["deals at the counter"] += 1
                    self._bought[player.id] += 1
                    self.money[player.id] -= deal["total"]

    def note_reward(self, player: Player, amount: int) -> None:
        with self._books:
            self.money[player.id] += amount

    def problems(self, players: list[Player], events: list[Row]) -> Iterator[str]:
        yield from (
            f"{n} players were told that they used {one}" for one, n in self._used_codes.items() if n > 1
        )
        bought = Counter(event["player_id"] for event in events if event["kind"] == "bag.bought")
        for player in players:
            told, held = STARTING_MONEY + self.money[player.id], player.get("me")["player"]["money"]
            if told != held:
                yield f"{player.name} has {held} money, and by what they were told {told}"
            if (told := self._bought[player.id]) != bought[player.id]:
                yield f"{player.name}'s {told} purchases are not the {bought[player.id]} on record"
        left, customers = SHELF, {player.id for player in players}
        for event in events:
            is_sale = event["kind"] == "bag.bought" and event["player_id"] in customers
            left = SHELF if event["kind"] == "trader.restocked" else left - is_sale
            if left < 0:
                yield "The trader sold more than there was"
                return
        (line,) = self.gm.get(f"traders/{self.trader}")["stock"]
        if line["left"] != left:
            yield f"The trader has {line['left']} left, and by the history {left}"

    def _trade(self, player: Player, send: Callable[..., Row | None], sold: list[Row], *, buys: bool) -> None:
        basket = {"sell": [one["id"] for one in sold], "buy": [{"itemId": self.medkit, "count": 1}] * buys}
        if send(f"traders/{self.trader}/trade", basket | fix_at(SPOT)):
            with self._books:
                self.figures["trades"] += 1
                self._bought[player.id] += buys
                self.money[player.id] += sum(one["value"] for one in sold) - PRICE * buys
                self.moved[player.id].subtract(basket["sell"])

    def _show(self, host: Player, shown: Row) -> None:
        with self._books:
            self._shown["entryIds" in shown] = host, shown, time.monotonic() + self._showing_seconds
            self._books.notify_all()

    def _race_for_code(self, player: Player, send: Callable[..., Row | None], *, is_gift: bool) -> None:
        def is_showing() -> bool:
            return is_gift in self._shown and time.monotonic() < self._shown[is_gift][2]

        with self._books:
            if not self._books.wait_for(is_showing, WAITING_SECONDS):
                return
            host, shown, _until = self._shown[is_gift]
        if got := send("handovers/accept" if is_gift else "life/loot", {"code": shown["code"]}):
            moved = shown if is_gift else got
            entries, money = moved["entryIds"], moved["money"]
            with self._books:
                self.figures["hand-overs" if is_gift else "lootings"] += 1
                self._used_codes[shown["code"]] += 1
                self.money.update({player.id: money, host.id: -money})
                self.moved[player.id].update(entries)
                self.received[player.id].update(entries)
                self.moved[host.id].subtract(entries)
