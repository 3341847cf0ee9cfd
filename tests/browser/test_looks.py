import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import LAPTOP_NAME, PHONE
from tests.support.server import ROOT
from tests.support.services import require_file, wait_until

NEEDS_WHOLE_BROWSER = True

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
BY_THE_DOGS = {"latitude": 50.12255, "longitude": 30.4553}


@pytest.mark.parametrize("night", [False, True])
def test_axe_finds_nothing_serious(server, chromium, night):
    axe = require_file(AXE, "run `npm ci`").read_text()
    gm = server.game_master("demo")
    player = gm.new_player()
    gm.spawn(**BY_THE_DOGS), gm.post("messages", {"text": "Hello", "playerId": player.id})
    phone = chromium.phone(player.join_url, BY_THE_DOGS)
    phone.open("more").get_by_label("Night mode").set_checked(night)
    phone.page.evaluate(axe)

    def serious():
        found = phone.page.evaluate("axe.run()")["violations"]
        return [
            (one["id"], [node["html"] for node in one["nodes"]])
            for one in found
            if one["impact"] in ("serious", "critical")
        ]

    for tab in ("map", "bag", "quests", "more", "rooms"):
        phone.open(tab)
        assert serious() == []
    phone.page.get_by_role("button", name="Enter").first.click()
    expect(phone.page.locator(".plan")).to_be_visible()
    assert serious() == []


def test_night_mode_is_red_from_the_first_paint(server, chromium):
    phone = chromium.phone(server.game_master("demo").new_player().join_url, BY_THE_DOGS)
    phone.open("more").get_by_label("Night mode").check()
    phone.page.reload()
    expect(phone.choose("#attack")).to_be_visible()
    (_red, green, blue) = Image.open(io.BytesIO(phone.page.screenshot())).convert("RGB").getextrema()
    assert max(green[1], blue[1]) < 70


def test_in_ukrainian(server, chromium):
    gm = server.new_game()
    artifact = gm.spawn()
    phone = chromium.phone(gm.new_player().join_url, artifact, locale="uk-UA")
    phone.walk_to(artifact, accuracy=90)
    expect(phone.page.locator("#gps-state")).to_have_text("GPS ±90 м")
    expect(phone.marker(artifact)).to_have_class(re.compile("spot"))
    phone.press()
    expect(phone.notices).to_contain_text("GPS надто неточний")


def test_over_plain_http_it_says_why_there_is_no_gps(server, chromium):
    page = chromium.page(**PHONE)
    page.goto(server.new_game().new_player().join_url.replace("127.0.0.1", LAPTOP_NAME))
    expect(page.locator("#banners")).to_contain_text("only to https:// pages")


def test_it_is_installable_and_shows_a_push(server, chromium):
    phone = chromium.phone(server.new_game().new_player().join_url, permissions=["notifications"])
    page = phone.page
    page.evaluate("navigator.serviceWorker.ready")
    devtools = page.context.new_cdp_session(page)
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    workers = []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: workers.extend(event["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    (worker, *_) = wait_until(
        lambda: page.evaluate("1") and [one for one in workers if one["scopeURL"].endswith("/pda/")]
    )
    push = json.dumps({"title": "Raid", "body": "New artifact detected!", "tag": "new", "url": "/pda/"})
    shown = (
        "async () => (await (await navigator.serviceWorker.ready).getNotifications()).map(one => one.body)"
    )

    def push_and_look():
        """A busy browser may drop one. They share a tag, so a repeat replaces the last."""
        devtools.send(
            "ServiceWorker.deliverPushMessage",
            {"origin": server.url, "registrationId": worker["registrationId"], "data": push},
        )
        page.wait_for_timeout(500)
        return page.evaluate(shown)

    assert wait_until(push_and_look) == ["New artifact detected!"]
