"""A new phone on a weak link, from its join link to its first marker and its offline copy, beside 1.1.0."""

import statistics
from contextlib import ExitStack
from random import Random
from typing import NamedTuple

from benchmarks.release import VERSIONS, server_of
from benchmarks.slow_link import Link
from tests.support.browser import PHONE, Chromium, Phone
from tests.support.server import GameMaster, Server, fix_at
from world.geo.geometry import Place, travel

BITS_A_SECOND, ROUND_TRIP = 400_000, 0.4
CENTER, SPAWNS = Place(50.123, 30.456), 200
# After the first, for which the server has yet to bundle the PDA.
PHONES = 3

# By the page's own clock, which starts with the tap on the link.
STOPWATCH = """
window.seen = {};
new MutationObserver(() => {
  if (document.querySelector("[data-marker-id]")) seen.marker ??= performance.now();
  if (document.querySelector("#link-state")?.textContent === "Live") seen.live ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributes: true });
"""


class Load(NamedTuple):
    marker: float
    live: float
    stored: float
    kilobytes: float

    def __str__(self) -> str:
        return "first marker {:.2f} s, live {:.2f} s, ready for no signal {:.1f} s, {:.0f} KB".format(*self)


def game_on(server: Server) -> GameMaster:
    rng, gm = Random(1), server.new_game()
    for _ in range(SPAWNS):
        gm.spawn(**travel(CENTER, rng.uniform(0, 360), 700 * rng.random() ** 0.5)._asdict())
    return gm


def load(chromium: Chromium, gm: GameMaster, name: str) -> Load:
    link = Link(gm.server.port, bits_a_second=BITS_A_SECOND, round_trip=ROUND_TRIP)
    page = chromium.page(**PHONE, permissions=["geolocation"], geolocation=fix_at(CENTER._asdict()))
    page.add_init_script(STOPWATCH)
    page.goto(gm.new_player(name).join_url.replace(f":{gm.server.port}", f":{link.port}"))
    page.wait_for_function("() => seen.marker && seen.live", polling=500)
    Phone(page).open("more").get_by_text("✓ Ready for no signal").wait_for(timeout=180_000)
    times = page.evaluate("[seen.marker, seen.live, performance.now()]")
    measured = Load(*(amount / 1000 for amount in (*times, link.total)))
    page.context.close()
    return measured


def main() -> None:
    with ExitStack() as stack:
        games = {
            name: game_on(stack.enter_context(server_of(released=released)).start())
            for released, name in VERSIONS.items()
        }
        chromium = Chromium()
        stack.callback(chromium.close)
        usual = {}
        for name, gm in games.items():
            first, *others = (load(chromium, gm, f"Stalker {number}") for number in range(1 + PHONES))
            usual[name] = Load(*map(statistics.median, zip(*others, strict=True)))
            print(f"{name}, the first phone after the server's start: {first}")
            print(f"{name}, the median of {PHONES} more: {usual[name]}", flush=True)
    before, now = usual.values()
    print(f"to the first marker: {now.marker / before.marker:.2f} of the release's time")


if __name__ == "__main__":
    main()
