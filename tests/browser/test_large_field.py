"""A field too large to send whole: what is near comes first, and the rest is counted and remembered."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, Phone, pda_module
from tests.support.server import SPOT

ROWS, COLUMNS = 42, 20
HELD = pda_module("pda/state.js") + ".then(({ state }) => state.markers.size)"


def at(row, column):
    """100 m apart."""
    return {"latitude": SPOT["latitude"] + row * 0.0009, "longitude": SPOT["longitude"] + column * 0.00144}


@pytest.fixture(scope="module")
def gm(server, tmp_path_factory):
    gm, table = server.new_game(holdSeconds=0), tmp_path_factory.mktemp("field") / "spawns.csv"
    places = (at(row, column).values() for row in range(ROWS) for column in range(COLUMNS))
    table.write_text("\n".join(["latitude,longitude", *(f"{north},{east}" for north, east in places)]))
    server.command("importfile", "--game", gm.slug, str(table), "--as", "artifacts", "--type", "Flash")
    return gm


def open_phone(chromium, gm, *, polling):
    page = chromium.page(**PHONE, permissions=["geolocation"], geolocation=at(2.5, 2.5) | {"accuracy": 5})
    page.add_init_script("Math.random = () => 0.01")
    if polling:
        page.route_web_socket("**/ws/pda/**", lambda socket: socket.close())
    page.goto(gm.new_player().join_url)
    return Phone(page)


@pytest.mark.parametrize("polling", [False, True])
def test_zooming_out_shows_counts_and_a_tap_on_one_shows_its_circles(chromium, gm, polling):
    near = gm.spawn(**at(3.4, 2.5))
    phone = open_phone(chromium, gm, polling=polling)
    expect(phone.marker(near)).to_be_attached()
    counts = phone.page.locator(".count")
    expect(counts).to_have_count(0)
    for _ in range(4):
        phone.page.click(".leaflet-control-zoom-out")
        expect(phone.page.locator(".leaflet-zoom-anim")).to_have_count(0)
    expect(counts.first).to_be_attached()
    expect(phone.marker(near)).to_have_count(0)
    assert sum(map(int, counts.all_text_contents())) >= ROWS * COLUMNS
    counts.nth(5).dispatch_event("click")
    expect(counts).to_have_count(0)
    expect(phone.page.locator("[data-marker-id]:not(.remembered)").first).to_be_attached()


def test_with_no_signal_the_far_field_is_there_and_what_changed_comes_with_the_signal(chromium, gm):
    far, taken = gm.spawn(**at(30.5, 15.5)), gm.spawn(**at(30.5, 16.2))
    phone = open_phone(chromium, gm, polling=False)
    expect(phone.open("more")).to_contain_text("✓ Ready for no signal")
    assert phone.page.evaluate(HELD) > ROWS * COLUMNS
    phone.open("map")
    phone.page.context.set_offline(True)
    gm.new_player("Fang").pick_up(taken)
    for north in (30.5, 30.51):
        phone.walk_to(at(north, 14.7))
    phone.page.reload()
    expect(phone.marker(far)).to_be_attached()
    expect(phone.marker(taken)).to_be_attached()

    phone.page.context.set_offline(False)
    expect(phone.marker(taken)).to_have_count(0)
    expect(phone.marker(far)).not_to_have_class(re.compile("remembered"))
