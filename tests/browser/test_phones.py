"""What iPhones and older Androids do differently, and a browser that two players share."""

import pytest
from playwright.sync_api import Error, expect

from tests.browser.test_forest import wait_until_ready_for_offline
from tests.support.browser import PHONE, Phone
from tests.support.migrated import migrated_folder
from tests.support.server import SPOT, Server
from tests.support.services import wait_until

LIKE_AN_IPHONE = """
delete AbortSignal.timeout; delete Array.prototype.at; delete window.reportError;
navigator.audioSession = { type: "auto" };
navigator.wakeLock.request = async () => {
  if (!window.event?.isTrusted || !/click|pointerup/.test(event.type)) throw new Error("NotAllowedError");
  return { released: false, release() {} };
};
"""


def test_an_iphone_keeps_its_screen_on_sounds_and_tests_a_real_request(server, chromium):
    gm = server.new_game(holdSeconds=0)
    gm.spawn()
    player = gm.new_player()
    page = chromium.page(**PHONE, permissions=["geolocation"], geolocation=SPOT)
    page.add_init_script(LIKE_AN_IPHONE)
    page.goto(player.join_url)
    phone = Phone(page)
    expect(page.locator("#banners")).to_contain_text("Tap the screen")
    page.route("**/api/sync", lambda route: route.abort())
    expect(phone.open("more")).to_contain_text("✕ The server answersNo signal")
    expect(page.locator("#banners")).not_to_contain_text("screen")
    page.unroute("**/api/sync")
    page.check("#sound")
    assert page.evaluate("navigator.audioSession.type") == "playback"
    expect(page.locator("#self-test")).to_contain_text("✓ The server answers")
    phone.open("map")
    phone.extract()
    assert player.bag() == ["Moonlight"]


def test_a_scan_outlives_the_join_form_and_a_mistyped_code(server, chromium):
    player, page = server.new_game().new_player(), chromium.page(**PHONE)
    page.goto(f"{server.url}/pda/#kill=ABCD")
    page.fill("[name=code]", "WRONG")
    page.keyboard.press("Enter")
    expect(page.locator(".problem")).to_be_visible()
    page.fill("[name=code]", server.python(f"print(Player.objects.get(pk={player.id!r}).join_code)"))
    with page.expect_request(lambda request: "/api/" in request.url and "ABCD" in (request.post_data or "")):
        page.keyboard.press("Enter")


def test_with_no_server_a_link_opens_only_its_own_player(chromium, tmp_path):
    with Server(migrated_folder(tmp_path)).start() as server:
        gm = server.new_game()
        stays, leaves, stranger = (gm.new_player(name) for name in ("Stays", "Leaves", "Stranger"))
        phone = chromium.phone(stays.join_url)
        page = phone.page
        wait_until_ready_for_offline(phone)
        page.goto(leaves.join_url)
        wait_until_ready_for_offline(phone)
        phone.open("more").get_by_role("button", name="Sign out").click()
        page.locator("#dialog").get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading", name="Join the game")).to_be_visible()
        stored_page = "async () => (await caches.match('/pda/', { ignoreVary: true }))?.text()"
        wait_until(lambda: "Stays" in (page.evaluate(stored_page) or ""))
        assert leaves.id not in page.evaluate("Object.keys(localStorage).join()")

        server.kill()
        for address in (stays.join_url, server.url):
            page.goto(address)
            expect(page.locator("#link-state")).to_have_text("Offline")
            expect(page.locator("#player-name")).to_have_text("Stays")
        for address in (leaves.join_url, stranger.join_url, f"{server.url}/admin/"):
            with pytest.raises(Error, match="net::ERR"):
                page.context.new_page().goto(address)
