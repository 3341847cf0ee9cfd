"""A player with the real PDA in Chromium. They use its controls, and their record is its screen."""

import contextlib
import re
import threading
import time
from collections.abc import Callable
from itertools import cycle
from random import Random
from uuid import uuid4

from playwright.sync_api import Error

from benchmarks.event.field import Field
from benchmarks.event.records import Deed, Gain, Mark, Record, Said
from benchmarks.event.relay import Relay
from benchmarks.faults.link import Row
from benchmarks.faults.marshal import beside_the_spot
from tests.support.browser import Chromium
from tests.support.server import Player

# Notes each text as it appears. While the call screen is closed, a banner repeats its status.
WATCH_SCREEN = """
const seen = new Set();
let status;
new MutationObserver(() => {
  for (const one of document.querySelectorAll("#notices .notice, #view-outbox .card")) {
    // A card is drawn anew whenever another changes.
    const identity = one.matches(".card") ? one.outerHTML : one;
    if (!seen.has(identity) && seen.add(identity)) {
      const parts = [...one.querySelectorAll("h3, p")].map((part) => part.textContent);
      noteScreen(Date.now(), one.dataset.status ?? one.className, parts.length ? parts : [one.textContent]);
    }
  }
  const now = ["sos-status", "sos-words"].map((id) => document.getElementById(id)?.textContent ?? "");
  if (String(now) !== status) noteScreen(Date.now(), "call", now);
  status = String(now);
}).observe(document, { subtree: true, childList: true, characterData: true });
"""
# A tag is known on the screen by its XP.
FIRST_XP = 100
LONGEST_REST_SECONDS, NOTICE_SECONDS = 10, 60
PLACE = beside_the_spot(0, 45)


class RealPda:
    def __init__(
        self, player: Player, field: Field, seed: int, violations: list[str], over: threading.Event
    ) -> None:
        self.player, self.team, self._field = player, player.invitation["teamId"], field
        self._violations, self._over, self._rng = violations, over, Random(f"{seed} {player.name}")
        self.record = Record()
        self.relay = Relay(player.server.port, PLACE, self._rng)
        self.antenna = self.relay.antenna
        self.is_ready, self.resting, self.must_call = (threading.Event() for _ in range(3))
        # A control's, run before the PDA's own scripts.
        self.defect = ""
        self._tags: list[Row] = []
        # Each with its tag.
        self._scans: list[tuple[Deed, Row]] = []

    def print_tags(self, count: int) -> None:
        """Every fourth is void, so that it is refused."""
        for number in range(count):
            (tag,) = self._field.gm.post("tags", {"xp": FIRST_XP + number})["items"]
            self._tags.append(tag)
            if number % 4 == 3:
                self._field.gm.call("DELETE", f"tags/{tag['id']}")

    def run(self) -> None:
        with contextlib.closing(Chromium(engine_only=True)) as chromium, contextlib.closing(self.relay):
            address = self.player.join_url.replace(f":{self.player.server.port}/", f":{self.relay.port}/")
            self._phone = chromium.phone(address, PLACE)
            self._page = page = self._phone.page
            self._phone.open("more").locator("#self-test [data-passes=true]", has_text="no signal").wait_for()
            page.expose_function("noteScreen", self._note)
            page.add_init_script(WATCH_SCREEN + self.defect)
            page.on("dialog", lambda leaving: leaving.accept())
            # Whenever one of these is in the way of a tap, the player confirms it.
            for button in ("#urgent > button", "#notices .loss button"):
                cover = page.locator(button).first
                page.add_locator_handler(
                    cover, lambda cover: cover.dispatch_event("click"), no_wait_after=True
                )
            page.reload()
            self.is_ready.set()
            try:
                self._play()
            except Error as error:
                self._violations.append(f"{self.player.name} is stuck: {error}\n{page.inner_text('body')}")
            self._violations += [f"{self.player.name}'s PDA raised {one}" for one in chromium.script_errors]

    def _play(self) -> None:
        for action in cycle([self._type_tag, self._call, self._type_tag]):
            self._wait(self._rng.uniform(1, LONGEST_REST_SECONDS), self.must_call.is_set)
            if self.resting.is_set():
                break
            if self.must_call.is_set():
                self.must_call.clear()
                self._call()
            action()
        while not self._over.is_set():
            self._wait(1)

    def _type_tag(self) -> None:
        if not self._tags:
            return
        self._phone.open("more").get_by_role("button", name="Scan").click()
        dialog, tag, me = self._page.locator("#dialog"), self._tags.pop(0), self.player.id
        dialog.get_by_role("button", name="Type a tag's code").click()
        dialog.get_by_role("textbox").fill(tag["code"])
        mark, gain = Mark("tag.claimed", me, tag["id"]), Gain(me, xp=tag["xp"])
        deed = Deed("tags typed into a real PDA", lambda answer: mark, lambda answer: [gain])
        deed.sent_at = deed.done_at
        self.record.deeds.append(deed)
        self._scans.append((deed, tag))
        dialog.get_by_role("textbox").press("Enter")
        self._wait(NOTICE_SECONDS, lambda: deed.has_waited or deed.ended_at is not None)
        if deed.has_waited and len(self._tags) % 3:
            self._page.reload()

    def _call(self) -> None:
        page, words = self._page, uuid4().hex
        page.click("#sos")
        page.fill("#sos-text", words)
        self.record.calls[words] = time.time()
        page.click("#sos-send")
        self._wait(2)
        page.click("#sos-close")

    def _wait(self, seconds: float, is_over: Callable[[], bool] = lambda: False) -> None:
        until = time.time() + seconds
        while time.time() < until and not is_over():
            # Playwright hands over what the page notes only while it is called.
            self._page.wait_for_timeout(250)

    def _note(self, milliseconds: float, kind: str, texts: list[str]) -> None:
        at, text = milliseconds / 1000, "\n".join(texts)
        if kind == "call":
            status, words = texts[0], texts[1].removeprefix("You wrote: ")
            self.record.screens.append(Said(at, status, words))
        elif "had to go back" in text:
            self.record.tell_of_loss(text, at)
        for deed, tag in self._scans:
            if deed.ended_at is None:
                self._read_outcome(deed, tag, at, kind, texts)

    def _read_outcome(self, deed: Deed, tag: Row, at: float, kind: str, texts: list[str]) -> None:
        text = "\n".join(texts)
        is_named = tag["code"].replace("-", "") in text.replace("-", "")
        # The outcome of what did not wait comes with no label.
        is_direct = not deed.has_waited and not text.startswith("Tag ")
        if re.search(rf"\+{tag['xp']} XP", text):
            deed.answer, deed.ended_at = {}, at
        elif (kind == "refused" and is_named) or ("refusal" in kind and is_direct):
            deed.reason, deed.ended_at = texts[-1] if len(texts) > is_named else "", at
        elif is_named:
            deed.has_waited = True
