"""A player with a simulated phone, who walks the field and does whatever the game offers."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.event.field import PRICE, Field, somewhere
from benchmarks.event.outbox import Outbox
from benchmarks.event.radio import Antenna
from benchmarks.event.records import COMING, SENT, Deed, Gain, Mark, Record, Said
from benchmarks.faults.bot import ROOM
from benchmarks.faults.link import Link, Row
from benchmarks.faults.phone import Phone
from benchmarks.soak.walker import meters_between
from tests.support.server import SPOT, Player, fix_at

FIX_EVERY_SECONDS, METERS_A_SECOND = 5, 4


class Stopped(Exception):
    pass


class Stalker:
    def __init__(
        self, player: Player, field: Field, seed: int, violations: list[str], over: threading.Event
    ) -> None:
        self.player, self.team, self._field = player, player.invitation["teamId"], field
        self._over, self.resting, self.must_call = over, threading.Event(), threading.Event()
        self._rng = Random(f"{seed} {player.name}")
        self.record = Record()
        self.phone = Phone(player, violations, over)
        self.antenna = Antenna(somewhere(self._rng), self.phone.hang_up)
        self.phone.resumes, self.phone.dark, self.phone.on_message = True, self.antenna.dark, self._hear
        self.outbox = Outbox(Link(player, violations, over, self._rng), self.record, lambda: self._has_signal)
        # A tracker app's, which then reports in place of the PDA.
        self.tracker_key = ""
        self._trail: list[tuple[float, Row]] = []
        self._fixed_at = self._heard_at = time.time()
        # The winner may repeat a pickup or a scan, and is confirmed again.
        self._tried: set[str] = set()

    def run(self, longest_rest: float) -> None:
        with contextlib.suppress(Stopped):
            self._wait(self._rng.uniform(0, longest_rest / 2))
            self._put(Deed("briefings confirmed"), "briefings/confirm", {"ids": [self._field.briefing]})
            while True:
                self._wait(self._rng.uniform(0, longest_rest))
                # Nobody piles deeds on a phone that is still sending.
                while self._has_signal and any(not one.held_until for one in self.outbox.entries):
                    self._wait(1)
                if state := self.phone.map:
                    self._choose(state)(state)
        self._pack_trail()
        while not self._over.wait(1):
            self.outbox.flush()

    @property
    def _has_signal(self) -> bool:
        return not self.antenna.dark.is_set()

    def _choose(self, state: Row) -> Callable[[Row], None]:
        me, field = state["player"], self._field
        if me.get("askedAt") and me["askedAt"] not in self._tried:
            return self._answer_roll_call
        if not me["alive"]:
            return self._return
        can_treat = any(entry.get("treatsWounds") for entry in state["inventory"])
        weights: dict[Callable[[Row], None], float] = {
            self._pick_up: 6,
            self._scan_tag: 3,
            self._accept_quest: 1,
            self._read_message: 1.5,
            self._report_hit: 0.8,
            self._call_for_help: 1.5,
            self._treat: 30 * (can_treat and bool(field.wounds[self.team])),
            self._loot: 3 * bool(field.bodies),
            self._lead: 8 * bool(me.get("leader")),
        }
        if self._has_signal:
            weights |= {
                self._attack: 3,
                self._take: 2,
                self._trade: 1.5,
                self._give: 1.5,
                self._accept_gift: 6 * bool(field.gifts),
                self._use_up: 1 + 5 * (me["dose"] > 0),
                self._capture: 1,
            }
        return self._rng.choices(list(weights), list(weights.values()))[0]

    def _pick_up(self, state: Row) -> None:
        if not (marker := self._walk_to_nearest(state, "artifact")):
            return
        self._tried.add(marker["id"])
        body = {"markerId": marker["id"], **fix_at(marker)}
        won = partial(self._deed, kind="artifact.picked_up", detail=marker["id"], items=1)
        if self._has_signal and self._ask(Deed("holds"), "artifacts/extract/start", body) is not None:
            self._wait(state["game"]["holdSeconds"])
            self._put(won("pickups"), "artifacts/extract/complete", body)
        elif not self._has_signal:
            self._put(won("pickups with no signal"), "artifacts/extract/late", body, aged=True)

    def _attack(self, state: Row) -> None:
        if not (marker := self._walk_to_nearest(state, "npc")):
            return

        def mark(blow: Row) -> Mark | None:
            return Mark("npc.slain", self.player.id, marker["id"]) if blow["killed"] else None

        def gains(blow: Row) -> list[Gain]:
            return [Gain(self.player.id, xp=blow["xp"], items=bool(blow["loot"]))] * blow["killed"]

        body = {"markerId": marker["id"], **fix_at(marker)}
        while (blow := self._ask(Deed("blows", mark, gains), "npcs/attack", body)) and not blow["killed"]:
            pass

    def _scan_tag(self, state: Row) -> None:
        if (tag := self._rng.choice(self._field.tags))["id"] not in self._tried:
            self._tried.add(tag["id"])
            deed = self._deed("tags", "tag.claimed", tag["id"], items=1, xp=tag["xp"])
            self._put(deed, "tags/claim", {"code": tag["code"]}, aged=True)

    def _take(self, state: Row) -> None:
        room = self._ask(Deed("rooms entered"), f"rooms/{ROOM}/enter")
        if room and room["collectibles"]:
            route = f"rooms/{ROOM}/collectibles/{self._rng.choice(room['collectibles'])['id']}/take"
            self._put(self._deed("collectibles", "collectible.taken", items=1), route)
        self._put(Deed("rooms left"), "rooms/leave")

    def _trade(self, state: Row) -> None:
        self._walk_to(SPOT)
        sold, ware = state["inventory"][:1], self._rng.choice([self._field.medkit, self._field.bandage])
        basket = {"sell": [one["id"] for one in sold], "buy": [{"itemId": ware, "count": 1}], **fix_at(SPOT)}
        money = sum(one["value"] for one in sold) - PRICE
        deed = self._deed("trades", "trader.traded", str(-money), money=money, items=1 - len(sold))
        self._put(deed, f"traders/{self._field.trader}/trade", basket)

    def _use_up(self, state: Row) -> None:
        healing = [one for one in state["inventory"] if one.get("heals") and state["player"]["dose"]]
        for entry in (healing or state["inventory"])[:1]:
            how, kind = ("use", "bag.used") if healing else ("discard", "bag.discarded")
            deed = self._deed("items used" if healing else "discards", kind, entry["id"], items=-1)
            self._put(deed, f"inventory/{entry['slot']}/{how}?entry={entry['id']}")

    def _give(self, state: Row) -> None:
        gift = {"entryIds": [one["id"] for one in state["inventory"][:1]], "money": self._rng.randint(1, 20)}
        self._put(Deed("gifts offered"), "handovers", gift, then=partial(self._show, self._field.gifts))

    def _accept_gift(self, state: Row) -> None:
        self._take_from(self._field.gifts, "hand-overs", "handover.taken", "handovers/accept", aged=False)

    def _loot(self, state: Row) -> None:
        self._take_from(self._field.bodies, "lootings", "life.took_loot", "life/loot", aged=True)

    def _take_from(
        self, shown: deque[tuple[str, str]], name: str, kind: str, route: str, *, aged: bool
    ) -> None:
        with contextlib.suppress(IndexError):
            code, owner = shown.pop()

            def gains(got: Row) -> list[Gain]:
                money, items = got["money"], len(got["items"])
                return [Gain(self.player.id, money, items), Gain(owner, -money, -items)]

            self._put(
                Deed(name, lambda got: Mark(kind, self.player.id), gains), route, {"code": code}, aged=aged
            )

    def _report_hit(self, state: Row) -> None:
        def show_wound(life: Row) -> None:
            if life.get("wound"):
                self._show(self._field.wounds[self.team], life["wound"])

        self._put(Deed("hits"), "life/hit", aged=True, then=show_wound)

    def _treat(self, state: Row) -> None:
        with contextlib.suppress(IndexError):
            code, _patient = self._field.wounds[self.team].pop()
            deed = self._deed("treatments", "bag.treated_with", items=-1)
            self._put(deed, "life/treat", {"code": code}, aged=True)

    def _return(self, state: Row) -> None:
        if (code := state["player"]["lootCode"]) and code not in self._tried:
            self._tried.add(code)
            self._show(self._field.bodies, {"code": code})
        if self.team in state["game"].get("baseTeamIds", ()):
            self._walk_to(SPOT)
            self._put(Deed("signs"), "signs/scan", {"code": self._field.base_sign}, aged=True)

    def _capture(self, state: Row) -> None:
        point = min(self._field.points, key=partial(meters_between, self.antenna.place))
        self._walk_to(point)
        self._put(Deed("holds of a control point"), "control-points/hold", {"code": point["signCode"]})

    def _accept_quest(self, state: Row) -> None:
        for quest in state["quests"]:
            if quest["status"] == "available":
                self._put(Deed("quests accepted"), f"quests/{quest['id']}/accept", aged=True)

    def _read_message(self, state: Row) -> None:
        for message in state["messages"][:1]:
            if "sender" in message or message["id"] in self._tried:
                self._put(Deed("messages read"), f"messages/{message['id']}/read", aged=True)
            else:
                self._tried.add(message["id"])
                deed = self._deed("answers to messages", "message.answered")
                self._put(deed, f"messages/{message['id']}/reply", {"text": "Roger"}, aged=True)

    def _lead(self, state: Row) -> None:
        text = uuid4().hex
        if self._rng.random() < 0.5:
            self._put(Deed("pins"), "pins", {"text": text, **self.antenna.place}, aged=True)
        else:
            deed = Deed("leaders' messages", lambda answer: Mark("message.sent", None, text))
            self._put(deed, "team/messages", {"text": text}, aged=True)

    def _answer_roll_call(self, state: Row) -> None:
        self._tried.add(state["player"]["askedAt"])
        self._put(Deed("answers to the roll call"), "roll-call/answer", aged=True)

    def _call_for_help(self, state: Row) -> None:
        words = uuid4().hex
        self.record.calls[words] = time.time()

        def say_sent(answer: Row) -> None:
            self.record.screens.append(Said(time.time(), SENT, words))

        body = {"text": words, **fix_at(self.antenna.place)}
        self._put(Deed("calls for help"), "sos", body, aged=True, then=say_sent)

    def _hear(self, message: Row) -> None:
        if (call := message.get("sos")) and call["state"] == "taken" and not call["unseen"]:
            self.record.screens.append(Said(time.time(), COMING, call["text"]))
        if since := message.get("game", {}).get("restoredFrom"):
            self.record.tell_of_loss(since, time.time())

    def _deed(self, name: str, kind: str, detail: str = "", **gain: int) -> Deed:
        me = self.player.id
        return Deed(name, lambda answer: Mark(kind, me, detail), lambda answer: [Gain(me, **gain)])

    def _show(self, shown: deque[tuple[str, str]], what: Row) -> None:
        shown.append((what["code"], self.player.id))

    def _put(self, deed: Deed, route: str, body: Row | None = None, **options: Any) -> None:
        self.outbox.put(deed, route, body, **options)
        self.outbox.flush()

    def _ask(self, deed: Deed, route: str, body: Row | None = None) -> Row | None:
        """The player stands and waits a little for the answer."""
        self._put(deed, route, body)
        for _second in range(3):
            if deed.ended_at is None:
                self._wait(1)
        return deed.answer

    def _walk_to_nearest(self, state: Row, kind: str) -> Row | None:
        known = (one for one in state["markers"].values() if one["kind"] == kind)
        places = [one | one.get("spot", {}) for one in known if one["id"] not in self._tried]
        if not (nearest := sorted(places, key=partial(meters_between, self.antenna.place))[:3]):
            return None
        self._walk_to(goal := self._rng.choice(nearest))
        return goal

    def _walk_to(self, goal: Row) -> None:
        while (left := meters_between(place := self.antenna.place, goal)) > 1:
            share = min(METERS_A_SECOND / left, 1)
            self.antenna.place = {axis: at + (goal[axis] - at) * share for axis, at in place.items()}
            self._wait(1)

    def _wait(self, seconds: float) -> None:
        """Meanwhile the phone does its work."""
        until = time.time() + seconds
        while (left := until - time.time()) > 0:
            if self.resting.wait(min(left, 1)):
                raise Stopped
            if self.must_call.is_set():
                self.must_call.clear()
                self._call_for_help({})
            if time.time() - self._fixed_at >= FIX_EVERY_SECONDS:
                self._take_fix()
            self.outbox.flush()

    def _take_fix(self) -> None:
        self._fixed_at, fix = time.time(), fix_at(self.antenna.place)
        if not (self._has_signal and self.phone.is_connected):
            self._trail.append((self._fixed_at, fix))
            return
        self._pack_trail()
        self._heard_at = self._fixed_at
        if not self.tracker_key:
            self.phone.send({"type": "location", **fix})
            return
        point = {"id": self.tracker_key, "lat": fix["latitude"], "lon": fix["longitude"], "accuracy": 5}
        with contextlib.suppress(httpx.TransportError):
            answer = self.player.server.http.get("/track/osmand", params=point)
            self.outbox.link.figures["points from tracker apps"] += answer.is_success

    def _pack_trail(self) -> None:
        fixes, heard_at, self._trail = self._trail, self._heard_at, []

        def body(age: float) -> Row:
            now = time.time()
            aged = [fix | {"ageSeconds": now - at} for at, fix in fixes]
            return {"fixes": aged, "offlineSeconds": now - heard_at, "phoneTime": fixes[0][0] * 1000}

        if fixes:
            self.outbox.put(Deed("trails"), "trail", body)
