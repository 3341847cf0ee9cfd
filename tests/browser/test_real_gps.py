"""The PDA with a GPS that strays, caches and fails."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.server import SPOT
from tests.world.test_belief import CASES

# It says only what the test tells it to. Its timestamps follow neither the phone's clock nor the server's.
GPS = """
navigator.geolocation.watchPosition = (onFix, onError) => {
  window.fail = () => onError({ code: 2, PERMISSION_DENIED: 1 });
  window.fix = (north, accuracy = 5, age = 0) => onFix({
    coords: { latitude: %(latitude)s + north / 111200, longitude: %(longitude)s, accuracy },
    timestamp: Date.now() - 3600e3 - age * 1000,
  });
  return 1;
};
"""
TWIN = """async (cases) => {
  const { weigh, hasLeft } = await import("/static/pda/position/belief.js");
  return cases.map((steps) => {
    let track = null;
    return steps.map(([second, north, accuracy]) => {
      const next = { fix: { latitude: north / 111200, longitude: 0, accuracy }, at: second * 1000 };
      track = weigh(track, next);
      const left = hasLeft(track, (place) => Math.abs(place.latitude) * 111200 - 20);
      return [second, north, accuracy, track.believed === next, left];
    });
  });
}"""


def test_the_pda_shows_only_what_it_believes(server, chromium):
    gm = server.new_game()
    gm.spawn()
    page = chromium.page(**PHONE)
    page.add_init_script(GPS % SPOT)
    page.clock.install()
    page.goto(gm.new_player().join_url)
    lamp, banners, detector = (page.locator(one) for one in ("#gps-state", "#banners", ".detector"))
    expect(page.locator("#link-state")).to_have_attribute("data-level", "good")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)
    assert page.evaluate(TWIN, list(CASES.values())) == list(CASES.values())

    def gps(*calls, then=1):
        for call in calls:
            page.evaluate(call)
            page.clock.run_for(then * 1000)

    gps("fix(0, 5, 300)")
    expect(lamp).to_have_text("No GPS")
    gps("fix(0, 6)", "fix(0, 6)", "fix(0, 6)")
    expect(detector).to_contain_text("In reach")
    for stray in ("fix(60)", "fix(0, 800)", "fix(20000, 5, 300)"):
        gps("fix(0, 6)", stray)
        assert (lamp.inner_text(), "In reach" in detector.inner_text()) == ("GPS ±6 m", True)
    gps("fix(0)", "fix(80)", "fix(81)", "fix(81)")
    expect(detector).to_contain_text("Cool")

    gps("fail()", then=5)
    expect(lamp).to_have_text("No GPS")
    expect(banners).to_contain_text(re.compile(r"No GPS\. The last fix is \d s old"))
    gps("fix(0, 3000)", "fix(0, 3000)", then=4)
    expect(banners).to_contain_text(re.compile("Precise location.*iPhone.*Android"))

    gm.call("PATCH", "game", {"practice": True})
    back = page.get_by_role("button", name="Back to GPS")
    page.clock.resume()
    page.reload()
    expect(lamp).to_have_text("Practice")
    page.tap("#map")
    expect(back).to_be_visible()
    back.tap()
    gps("fix(0, 7)", "fix(0, 7)", "fix(0, 7)", "fix(0, 7)", "fix(0, 7)")
    expect(lamp).to_have_text("GPS ±7 m")
    expect(back).to_be_hidden()
