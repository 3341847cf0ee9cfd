from playwright.sync_api import expect

from tests.support.browser import MARKUP, PHONE, pda_module
from tests.support.server import SPOT
from tests.support.services import wait_until

COUNT_ALARMS = """() => {
  window.alarms = new Set();
  navigator.vibrate = () => alarms.add("vibration");
  OscillatorNode.prototype.start = () => alarms.add("sound");
  OscillatorNode.prototype.stop = () => {};
}"""


def test_an_urgent_message_covers_all_and_the_gm_sees_who_has_read_it(server, chromium):
    gm = server.new_game()
    point, player = gm.spawn_point(playedByActor=True), gm.new_player()
    gm.post(f"players/{gm.new_player('Fang').id}/presence", {"state": "on-field"})
    gm.post("messages", {"text": "Old news", "urgent": True})
    phone, actor = chromium.phone(player.join_url, SPOT), chromium.page(**PHONE)
    page, console = phone.page, chromium.admin(server, gm.slug)
    actor.goto(point["actorUrl"])
    expect(actor.locator("#messages")).to_contain_text("Old news")
    expect(phone.open("inbox")).to_contain_text("Old news")
    for screen in (page, actor):
        expect(screen.locator("#urgent")).to_be_hidden()
    phone.open("more").locator("#night").click()
    page.evaluate(COUNT_ALARMS)
    gm.post("messages", {"text": "Lunch"}), gm.post("emissions", {"warningSeconds": 600})
    expect(page.locator("#inbox")).to_contain_text("Lunch")
    expect(actor.locator("#warning")).to_contain_text("An emission is coming! 9:")

    console.route("**/api/admin/messages", lambda route: route.abort())
    console.click("#message-all")
    console.fill("#dialog textarea", MARKUP)
    console.get_by_label("Urgent").check()
    console.get_by_role("button", name="Send").click()
    expect(console.locator(".unconfirmed")).to_contain_text("Send: not confirmed")
    console.get_by_role("button", name="Stop trying").click()
    expect(console.locator("#dialog")).to_contain_text("may or may not have been done")
    console.unroute("**/api/admin/messages")
    console.locator("#dialog").get_by_role("button", name="Close").click()
    expect(console.locator("#dialog textarea")).to_have_value(MARKUP)
    console.get_by_role("button", name="Send").click()
    for screen in (page, actor):
        expect(screen.locator("#urgent")).to_contain_text(MARKUP)
    assert page.evaluate("[...alarms].sort()") == ["sound", "vibration"]

    receipts = console.locator("#receipts details", has_text=MARKUP)
    receipts.get_by_text("read by 0 of 2").click()
    expect(receipts.locator("li", has_text="Strelok")).to_contain_text("ago")
    receipts.get_by_role("button", name="Strelok").click()
    expect(console.locator("#details")).to_contain_text("Strelok")
    page.evaluate(pda_module("world/dialog.js") + ".then(({ ask }) => void ask({ title: 'Sure?' }))")
    page.keyboard.press("Escape")
    page.click("#urgent button")
    expect(page.locator("#urgent")).to_be_hidden()
    expect(receipts).to_contain_text("read by 1 of 2")
    expect(receipts.locator("li")).to_have_text(["Fangno position"])


def test_a_phone_with_no_signal_loses_no_message_and_no_receipt(server, chromium):
    gm = server.new_game()
    phone = chromium.phone(gm.new_player().join_url)
    page, first = phone.page, gm.post("messages", {"text": "First"})
    expect(page.locator("#inbox")).to_contain_text("First")
    expect(phone.open("more").locator("#self-test li", has_text="no signal")).to_have_attribute(
        "data-passes", "true"
    )
    page.context.set_offline(True)
    page.click("#inbox button")
    page.reload()
    expect(phone.open("inbox").locator("time")).to_have_count(1)
    expect(page.locator("#inbox-count")).to_be_empty()
    for number in range(7):
        gm.post("messages", {"text": f"News {number}", "urgent": number == 0})
    page.context.set_offline(False)
    expect(page.locator("#urgent")).to_contain_text("News 0")
    expect(page.locator("#inbox-count")).to_have_text("7")
    wait_until(lambda: gm.get(f"messages/{first['id']}")["readCount"] == 1)
