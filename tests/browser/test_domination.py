"""A match of two teams, on two phones, the console and the projector."""

from playwright.sync_api import expect

from tests.support.factories import north
from tests.support.server import SPOT
from world.geo.geometry import Place

HERE = Place(**SPOT)
AWAY = north(45, HERE)._asdict()
SMALL = {"viewport": {"width": 360, "height": 640}}


def test_a_domination_match(server, chromium):
    gm = server.new_game()
    players = {}
    for name in ("Red", "Blue"):
        players[name] = gm.new_player(f"{name} one")
        gm.call("PATCH", f"players/{players[name].id}", {"teamId": gm.post("teams", {"name": name})["id"]})
    point = gm.post("control-points", {"name": "Hill", "captureSeconds": 600, "pointsPerMinute": 60, **SPOT})
    red, blue = (chromium.phone(one.join_url, AWAY, **SMALL) for one in players.values())
    strip, flag = red.page.locator("#control-point"), blue.page.locator(".control-point")

    red.walk_to(north(15, HERE)._asdict())
    expect(strip).to_contain_text("Red captures it in")
    gm.post("game/fast-forward", {"seconds": 200})
    gm.post("game/fast-forward", {"seconds": 500})
    expect(red.notices).to_contain_text("Your team has captured a control point.")
    expect(flag).to_contain_text("Red")

    blue.page.evaluate("(code) => { location.hash = `point=${code}`; }", point["signCode"])
    blue.page.hover("#hold-point")
    blue.page.mouse.down()
    expect(strip).to_contain_text("Contested")
    red.walk_to(north(70, HERE)._asdict())
    expect(red.page.locator("#banners")).to_contain_text("Under attack: Hill")
    expect(blue.page.locator("#dialog")).to_contain_text("Blue captures it in")
    gm.post("game/fast-forward", {"seconds": 1800})
    expect(red.notices).to_contain_text("Your team has lost a control point.")
    blue.page.mouse.up()

    red.walk_to(SPOT)
    red.page.context.set_offline(True)
    expect(strip).to_contain_text("No signal. You neither capture nor defend without it.")

    console = chromium.admin(server, gm.slug)
    console.click("#give-points")
    console.locator("#dialog select").select_option(label="Red")
    console.fill("#dialog [type=number]", "-5000")
    console.fill("#dialog [type=text]", "Blind fire")
    console.keyboard.press("Enter")
    expect(console.locator("#feed")).to_contain_text("Red -5000: Blind fire")
    console.fill("#search", "Hill")
    console.locator("#matches a").first.click()
    console.get_by_role("button", name="Set the holder").click()
    console.locator("#dialog select").select_option(label="Red")
    console.locator("#dialog").get_by_role("button", name="Set the holder").click()
    expect(flag).to_contain_text("Red")
    console.locator("#map").click(position={"x": 150, "y": 250})
    console.get_by_role("button", name="Control point here").click()
    console.fill("#dialog input", "Mill")
    console.keyboard.press("Enter")
    expect(flag).to_have_count(2)
    console.goto("/admin/scores/")
    expect(console.locator("#points")).to_contain_text("Blind fire")
    console.get_by_role("link", name="Show on a projector").click()
    expect(console.locator("#teams")).to_contain_text("⚑ Hill")
    expect(console.locator("#score-chart polyline")).to_have_count(2)
