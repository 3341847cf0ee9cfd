import re
from urllib.parse import unquote

from playwright.sync_api import expect

from tests.support.browser import MARKUP, PHONE
from tests.support.server import SPOT
from tests.support.services import wait_until

NUMBER = "+49 170 1234567"
COUNT_BUZZES = "window.buzzes = []; navigator.vibrate = (pattern) => buzzes.push(pattern[0]); 0"
NO_LONG_TIMEOUT = "const later = setTimeout; setTimeout = (work, ms) => later(work, ms > 3000 ? 1e9 : ms)"


def last_call(gm):
    return f"alerts/{gm.get('alerts')['items'][0]['id']}"


def call(page, text):
    page.fill("#sos-text", text)
    page.click("#sos-send")


def test_the_screen_follows_the_words_last_sent(server, chromium):
    gm = server.new_game()
    gm.call("PATCH", "game", {"emergencyPhone": NUMBER})
    player = gm.new_player()
    page = chromium.phone(player.join_url, SPOT, service_workers="block").page
    status = page.locator("#sos-status")
    page.click("#sos"), call(page, "Leg")
    expect(status).to_have_text("Sent")
    gm.post("messages", {"text": MARKUP, "playerId": player.id})
    expect(page.locator("#sos-messages")).to_contain_text(MARKUP)
    gm.post(f"{last_call(gm)}/take")
    expect(status).to_have_text("Help is coming")

    # The answer is lost, and its replay says "taken" of a call that is closed by then.
    page.route("**/api/sos", lambda route: (route.fetch(), route.abort()))
    call(page, "Bleeding")
    expect(status).to_have_text("Not sent yet")
    wait_until(lambda: page.title() and gm.get("alerts")["items"][0]["text"] == "Bleeding")
    gm.post(f"{last_call(gm)}/close")
    page.unroute_all(behavior="wait")
    expect(status).to_have_text("A game master closed your call")
    expect(page.locator("#sos-text")).to_have_value("")

    page.route("**/api/sos", lambda route: route.abort())
    call(page, "Arm")
    sms = unquote(page.get_attribute("#sos-sms", "href"))
    assert sms.startswith("sms:+491701234567?&body=SOS Strelok\nArm\n")
    assert f"{SPOT['latitude']:.5f}" in sms
    page.go_back()
    expect(page.locator("#sos-screen")).to_be_hidden()
    page.go_back()
    expect(page.locator("#dialog")).to_contain_text("Your call for help has not arrived")

    page.context.clear_cookies()
    page.unroute("**/api/sos")
    for told in ("has not arrived", NUMBER, f"{SPOT['latitude']:.5f}"):
        expect(page.locator("#unfinished")).to_contain_text(told)
    page.goto(player.join_url)
    expect(page.locator("#banners")).to_contain_text("SOS: Sent")
    assert gm.get("alerts")["items"][0]["text"] == "Arm"


def test_nothing_covers_a_cease_fire_or_sos(server, chromium):
    gm = server.new_game()
    point = gm.spawn_point(playedByActor=True)
    phone, actor = chromium.phone(gm.new_player().join_url, SPOT), chromium.page(**PHONE)
    page, screen = phone.page, phone.page.locator("#cease-fire")
    actor.goto(point["actorUrl"])
    more = phone.open("more")
    expect(more.locator("#self-test li", has_text="no signal")).to_have_attribute("data-passes", "true")
    page.click("#night"), page.evaluate(COUNT_BUZZES)
    gm.post("emissions", {"warningSeconds": 600})
    expect(page.locator("#banners")).to_contain_text("emission")
    page.click("#sign-out"), page.click("#sos")
    gm.post("messages", {"text": "Attack", "urgent": True})
    gm.post("game/emergency", {"text": MARKUP})
    expect(page.locator("#sos-screen .cease-fire-band")).to_contain_text(MARKUP)
    page.click("#sos-send"), page.click("#sos-close")
    expect(screen).to_contain_text(MARKUP)
    assert 750 in page.evaluate("buzzes")
    expect(page.locator("#banners")).not_to_contain_text("emission")
    actor.click("#cease-fire button")
    expect(actor.locator("#warning")).to_be_hidden()

    # A link that connects and never answers.
    page.context.route("**/*", lambda route: None)
    page.reload()
    page.click("#sos"), page.go_back(), page.go_back()
    page.click("#cease-fire button")
    expect(page.locator("#urgent")).to_be_hidden()
    expect(page.locator(".cease-fire-band:visible")).to_contain_text(MARKUP)
    page.context.unroute_all(behavior="ignoreErrors")
    wait_until(lambda: gm.get("messages")["items"][0]["readCount"] == 1)

    gm.post("game/emergency", {"text": "Other words"})
    for one in (page, actor):
        expect(one.locator("#cease-fire")).to_contain_text("Other words")
    gm.post("game/all-clear", {})
    expect(phone.notices).to_contain_text("All clear")
    expect(actor.locator("#all-clear")).to_be_visible()
    for one in (page, actor):
        expect(one.locator("#cease-fire:visible, .cease-fire-band:visible")).to_have_count(0)
        expect(one.locator("#urgent .message")).to_have_text([re.compile("Attack")])
    page.click("#sos")
    expect(page.locator("#sos-messages")).to_contain_text("Attack")


def test_a_queued_call_goes_though_the_server_does_not_say_the_time(server, chromium):
    gm = server.new_game()
    page = chromium.phone(gm.new_player().join_url, SPOT, service_workers="block").page
    expect(page.locator("#link-state")).to_have_text("Live")
    page.route("**/api/sos", lambda route: route.abort())
    page.click("#sos"), call(page, "Leg")
    expect(page.locator("#sos-status")).to_have_text("Not sent yet")

    # After a reload the phone wants the time before it says how old the call is, and nothing tells it.
    page.route("**/healthz", lambda route: None)
    page.route("**/api/sync", lambda route: None)
    page.route_web_socket("**/ws/pda/*", lambda socket: None)
    page.add_init_script(NO_LONG_TIMEOUT)
    page.reload()
    page.unroute("**/api/sos")
    wait_until(lambda: page.title() and gm.get("alerts")["items"])
