"""A phone in a pocket, and the plan that it follows with no signal."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.browser.test_forest import wait_until_ready_for_offline
from tests.support.areas import box
from tests.support.browser import MARKUP
from tests.support.factories import HERE
from tests.support.server import SPOT
from world.geo.geometry import travel

INSTALLED_ON_IOS_17 = """
Object.defineProperty(navigator, "standalone", { value: true });
Object.defineProperty(navigator, "userAgent", { value: "(iPhone; CPU iPhone OS 17_5 like Mac OS X)" });
"""
SENSORS = """
window.asked = [];
navigator.getBattery = async () => Object.assign(new EventTarget(), { level: 0.12, charging: false });
navigator.storage.persist = async () => asked.push("storage");
navigator.wakeLock.request = async () => (asked.push("screen"), { release: () => asked.push("sleep") });
navigator.vibrate = () => asked.push("buzz");
"""


def in_minutes(minutes):
    return (datetime.now(UTC) + timedelta(minutes=minutes)).isoformat()


def slide(page, share, on="#pocket"):
    track = page.locator(f"{on} .slider").bounding_box()
    knob = track["height"] - 4
    left, middle = track["x"] + knob / 2, track["y"] + knob / 2
    page.mouse.move(left, middle)
    page.mouse.down()
    page.mouse.move(left + share * (track["width"] - knob), middle, steps=4)
    page.mouse.up()


def test_the_plan_runs_with_no_signal_and_gives_way_to_the_server(server, chromium):
    gm = server.new_game()
    bunker = box(-20, -20, 20, 20, around=travel(HERE, 90, 100))
    gm.post("hazards", {"kind": "shelter", "name": "Bunker", "geometry": bunker})
    gm.post("emissions", {"at": in_minutes(15), "warningSeconds": 360, "deadly": True})
    sent, dropped = (
        gm.post("timed-messages", {"text": text, "at": in_minutes(5), "offline": True, "urgent": urgent})
        for text, urgent in ((MARKUP, True), ("Attack the mill", False))
    )
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    page, banners = phone.page, phone.page.locator("#banners")
    # The phone's own clock is a day behind.
    page.clock.install(time=datetime.now(UTC) - timedelta(days=1))
    page.reload()
    expect(page.locator("#link-state")).to_have_text("Live")
    wait_until_ready_for_offline(phone)
    page.context.set_offline(True)
    page.reload()
    expect(banners).to_contain_text("No connection")
    expect(page.locator("[data-tab=inbox]")).to_be_hidden()

    page.clock.fast_forward("10:00")
    expect(page.locator("#urgent")).to_contain_text(f"{MARKUP}Planned, not confirmed")
    page.locator("#urgent").get_by_role("button", name="OK").click()
    expect(page.locator("#inbox")).to_contain_text("Attack the mill")
    expect(banners).to_contain_text("A deadly emission is coming! 4:")
    expect(banners).to_contain_text("Planned, not confirmed")
    expect(page.locator("#shelter")).to_contain_text("Run to a shelter")

    gm.post(f"timed-messages/{sent['id']}/send")
    gm.call("DELETE", f"timed-messages/{dropped['id']}")
    page.context.set_offline(False)
    expect(phone.notices).to_contain_text("Ignore it: Attack the mill")
    expect(page.locator("#view-inbox article")).to_have_count(1)
    expect(page.locator("#view-inbox")).not_to_contain_text("not confirmed")
    expect(page.locator("#outbox-count")).to_have_text("")
    for gone in ("#urgent", "#inbox", "#shelter"):
        expect(page.locator(gone)).to_be_hidden()
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.startsWith('outbox of'))")
    assert [one["readCount"] for one in gm.get("messages")["items"]] == [1]

    gm.post("game/pause", {})
    expect(banners).to_contain_text("The game is paused.")
    page.context.set_offline(True)
    page.clock.fast_forward("10:00")
    expect(banners).to_contain_text("min old")
    expect(banners).not_to_contain_text("emission")


def test_pocket_mode_ignores_touches_and_lets_through_what_matters(server, chromium):
    gm = server.new_game()
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    page, pocket = phone.page, phone.page.locator("#pocket")
    page.add_init_script(SENSORS + INSTALLED_ON_IOS_17)
    page.reload()
    expect(page.locator("#link-state")).to_have_text("Live")
    expect(phone.open("more").locator("#self-test")).to_contain_text("✕ Battery: 12%")
    phone.open("map"), page.click("#to-pocket")
    expect(pocket).to_contain_text("cannot keep the screen on")
    page.wait_for_function("() => [...asked].sort().join() === 'screen,storage'")

    gm.post("emissions", {"warningSeconds": 300, "deadly": True})
    expect(pocket).to_contain_text("A deadly emission is coming!")
    page.wait_for_function("() => asked.includes('buzz')")
    gm.post("messages", {"text": "Back to base", "urgent": True})
    expect(pocket).to_contain_text("Back to base")
    for y in range(100, 800, 70):
        page.touchscreen.tap(55, y)
    slide(page, 0.6), page.keyboard.press("Escape"), page.go_back()
    for x in range(160, 390, 30):
        page.touchscreen.tap(x, 26)
    expect(page.locator("#sos-screen")).to_be_hidden()
    slide(page, 1, "#sos-slider"), page.click("#sos-close")
    expect(pocket).to_contain_text("Back to base")

    console = chromium.admin(server, gm.slug)
    expect(console.locator("body")).to_contain_text("Strelok: the battery is down to 12%")
    gm.new_player("Fang").get("me")
    console.click("#cease-fire")
    expect(console.locator("#dialog")).to_contain_text("Phones out of reach: 1 of 2.")
    console.locator("#dialog").get_by_role("button", name="Cease fire").click()
    expect(page.locator("#cease-fire .slider")).to_be_visible()
    expect(page.locator("#cease-fire > .button")).to_be_hidden()
    slide(page, 1, "#sos-slider"), page.click("#sos-close")
    slide(page, 1, "#cease-fire")
    expect(page.locator("#cease-fire")).to_be_hidden()
    expect(pocket.locator(".cease-fire-band")).to_be_visible()
    slide(page, 1)
    expect(pocket).to_be_hidden()
    page.wait_for_function("() => asked.includes('sleep')")
