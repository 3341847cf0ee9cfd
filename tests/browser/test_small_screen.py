"""The PDA on a 360 x 640 phone, in the simplest game and in a crowded one."""

from playwright.sync_api import expect

from tests.support.browser import pda_module
from tests.support.server import SPOT

SMALL = {"viewport": {"width": 360, "height": 640}}
COUNT_GPS = "navigator.geolocation.watchPosition = () => { window.askedForGps = true; }"
ADD_TABS = (
    pda_module("pda/toolkit.js")
    + """.then(({ addTab }) => {
  for (const name of ["radio", "notes"]) addTab(name, name, "M4 4h16");
})"""
)
HALF_IS_MAP = "() => document.getElementById('map').offsetHeight >= innerHeight / 2"
DOT_IS_FREE = """() => {
  const { x, y, width, height } = document.querySelector(".self").getBoundingClientRect();
  return !document.elementFromPoint(x + width / 2, y + height / 2).closest("button, .leaflet-control");
}"""


def test_a_tag_trail_shows_only_what_it_uses_until_it_gets_more(server, chromium):
    gm = server.new_game()
    gm.post("tags", {"xp": 5, "count": 1})
    page = chromium.page(**SMALL)
    page.add_init_script(COUNT_GPS)
    page.goto(gm.new_player().join_url)
    expect(page.locator("#scan")).to_be_visible()
    expect(page.locator(".tabs button:visible")).to_have_text(["Map", "More"])
    expect(page.locator("#tag-trail")).to_be_visible()
    expect(page.locator("#hold:visible, #gps-state:visible, #banners p")).to_have_count(0)
    assert not page.evaluate("window.askedForGps")
    gm.spawn()
    expect(page.locator("#hold:visible, #gps-state:visible, [data-tab=bag]:visible")).to_have_count(3)
    expect(page.locator("#tag-trail")).to_be_hidden()
    assert page.evaluate("window.askedForGps")


def test_a_crowded_game_leaves_the_map_and_a_half_typed_code(server, chromium):
    gm = server.new_game(holdSeconds=0, playersSeeScoreboard=True)
    player, artifact = gm.new_player(), gm.spawn()
    gm.spawn_point()
    collect = {"kind": "collect", "targetId": artifact["typeId"], "count": 1}
    steps = [collect, {"kind": "confirm", "text": "Sing", "count": 1}]
    gm.post("quests", {"title": "Errand", "objectives": steps, "assigned": True, "ordered": True})
    phone = chromium.phone(player.join_url, SPOT, **SMALL)
    page = phone.page
    page.evaluate(ADD_TABS)
    expect(page.locator(".tabs button:visible")).to_have_count(5)
    expect(phone.open("notes")).to_be_visible()

    phone.open("more"), page.click("#kill-code"), page.fill("#dialog input", "AB3")
    (
        gm.post("messages", {"text": "Lunch is at the mill. " * 20}),
        gm.post("emissions", {"warningSeconds": 600}),
    )
    expect(page.locator("#inbox-count")).to_have_text("1")
    expect(page.locator("#dialog input")).to_have_value("AB3")
    page.keyboard.press("Escape"), phone.open("map")
    expect(page.locator("#banners p", has_text="emission")).to_be_visible()
    expect(page.locator("#all-headlines")).to_be_visible()
    page.wait_for_function(HALF_IS_MAP)

    dot, button = (page.locator(one).bounding_box() for one in (".self", "#to-pocket"))
    page.mouse.move(dot["x"] + 50, dot["y"]), page.mouse.down()
    page.mouse.move(button["x"] + 70, button["y"] + 14, steps=5)
    # A drag that has come to rest does not glide on.
    page.wait_for_timeout(200), page.mouse.up()
    page.wait_for_function(DOT_IS_FREE)

    expect(page.locator("#hold")).to_be_visible()
    expect(page.locator("#attack")).to_be_hidden()
    phone.extract()
    expect(phone.notices).to_contain_text("Step done: Collect Moonlight")
    expect(page.locator("#attack")).to_be_visible()
