from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.server import SPOT
from tests.support.services import wait_until


def test_a_call_made_with_no_signal_arrives_and_is_answered(server, chromium):
    gm = server.new_game()
    gm.call("PATCH", "game", {"emergencyPhone": "+49 170 1234567"})
    page = chromium.phone(gm.new_player().join_url, SPOT).page
    console = chromium.admin(server, gm.slug)
    status, alert = page.locator("#sos-status"), console.locator("#alerts li")
    page.route("**/api/sos", lambda route: route.abort())
    page.dblclick("#sos")
    expect(page.locator("#sos-phone")).to_have_attribute("href", "tel:+491701234567")
    expect(page.locator("#sos-place")).to_contain_text(f"{SPOT['latitude']:.5f}")
    page.fill("#sos-text", MARKUP)
    page.click("#sos-send")
    expect(status).to_have_text("Not sent yet")
    page.reload()
    expect(page.locator("#banners")).to_contain_text("Not sent yet")
    page.unroute("**/api/sos")
    page.press("#sos", "Enter")
    expect(status).to_have_text("Sent")
    expect(alert).to_contain_text(f"Strelok calls for help{MARKUP}Last position: {SPOT['latitude']:.5f}")
    alert.get_by_text("Take it").click()
    expect(status).to_have_text("Help is coming")
    expect(alert).to_contain_text("Taken by gm")
    page.click("#sos-cancel")
    expect(status).to_have_text("You cancelled your call")
    expect(alert).to_contain_text("Strelok has withdrawn the call")
    alert.get_by_text("Seen").click()
    expect(alert).to_have_count(0)


def test_fixes_over_a_socket_raise_a_no_go_alert(server):
    gm = server.new_game()
    corners = [[10, 10], [10.01, 10], [10, 10.01], [10, 10]]
    gm.post("areas", {"kind": "boundary", "geometry": {"type": "Polygon", "coordinates": [corners]}})
    with gm.new_player().connect() as pda:
        for _ in range(3):
            pda.report(SPOT)
        wait_until(lambda: gm.get("alerts")["items"], "the alert")
    assert [one["kind"] for one in gm.get("alerts")["items"]] == ["no-go"]


# No push service is asked: the browser's side of it is a stand-in, and the server never hears of it.
PUSH_STAND_IN = """
Notification.requestPermission = async () => "granted";
PushManager.prototype.subscribe = PushManager.prototype.getSubscription =
  async () => ({ endpoint: "stand-in", toJSON: () => ({ endpoint: "stand-in" }) });
Object.defineProperty(AudioContext.prototype, "state",
  { get: () => (window.mayPlay ? "running" : "suspended") });
AudioScheduledSourceNode.prototype.start = AudioScheduledSourceNode.prototype.stop =
  () => (window.sounded = true);
"""


def test_the_console_offers_pushes_and_says_when_it_cannot_sound(server, chromium):
    gm = server.new_game()
    gm.new_player().post("sos", {})
    console = chromium.admin(server, gm.slug)
    console.add_init_script(PUSH_STAND_IN)
    console.route("**/push/*subscribe", lambda route: route.fulfill(json={"ok": True}))
    console.reload()
    expect(console.locator("#alerts")).to_contain_text("No position is known.")
    expect(console.locator("#alerts-muted")).to_be_visible()
    console.evaluate("window.mayPlay = true")
    console.wait_for_function("window.sounded")
    expect(console.locator("#alerts-muted")).to_be_hidden()
    for label in ("Stop notifying this device", "Notify this device"):
        console.click("#notify-device")
        expect(console.locator("#notify-device")).to_have_text(label)
        console.reload()
        expect(console.locator("#notify-device")).to_have_text(label)
