"""The PDA on a bad link, with a noisy GPS and a wrong clock."""

from datetime import UTC, datetime, timedelta
from random import Random

from playwright.sync_api import expect

from tests.support.browser import PHONE, Phone
from tests.support.holds import hold_kept_open
from tests.support.migrated import migrated_folder
from tests.support.server import SPOT, Server
from tests.support.services import wait_until
from world.geo.geometry import Place, random_place, travel


def wait_until_ready_for_offline(phone):
    expect(phone.open("more").locator("#self-test")).to_contain_text("✓ Ready for no signal")
    phone.open("map")


def test_a_noisy_walk_goes_from_cold_to_a_pickup_whatever_the_clock_says(server, chromium):
    gm = server.new_game(holdSeconds=2)
    player, rng, goal = gm.new_player(), Random(1), Place(**SPOT)
    gm.spawn()
    page = chromium.page(**PHONE, permissions=["geolocation"], geolocation=travel(goal, 0, 150)._asdict())
    page.clock.install(time=datetime.now(UTC) - timedelta(days=400))
    page.goto(player.join_url)
    phone, detector = Phone(page), page.locator(".detector")
    for stretch, reading in [
        ((150, 130), "Cold"),
        ((110, 85, 75), "Cool"),
        ((60, 45, 40), "Warm"),
        ((12, 6, 0), "In reach"),
    ]:
        for meters in stretch:
            phone.walk_to(random_place(travel(goal, 0, meters), 10, rng)._asdict(), accuracy=10)
        expect(detector).to_contain_text(reading)
    phone.walk_to(travel(goal, 90, 27)._asdict(), accuracy=10)
    expect(detector).to_contain_text("27 m away, west")
    phone.walk_to(random_place(goal, 10, rng)._asdict(), accuracy=10)
    phone.extract()
    assert player.bag() == ["Moonlight"]


def test_a_hold_that_ends_in_a_gap_counts_once_even_after_a_reload(server, chromium):
    gm = server.new_game(holdSeconds=3)
    artifact, player = gm.spawn(), gm.new_player()
    phone = chromium.phone(player.join_url, SPOT)
    wait_until_ready_for_offline(phone)
    with hold_kept_open(phone.page):
        phone.press_when_ready()
        expect(phone.page.locator("#hold")).to_have_attribute("data-phase", "holding")
        phone.page.context.set_offline(True)
    expect(phone.page.locator("#hold")).to_have_attribute("data-phase", "sending")
    phone.let_go()
    phone.page.reload()
    gm.fast_forward(120)
    assert gm.artifact(artifact)["state"] == "hidden"
    phone.page.context.set_offline(False)
    expect(phone.notices).to_have_text("Moonlight is in your bag.")
    assert player.bag() == ["Moonlight"]


def test_it_opens_with_the_server_gone_and_signing_out_clears_it(chromium, tmp_path):
    with Server(migrated_folder(tmp_path)).start("--demo") as server:
        phone = chromium.phone(server.game_master("demo").new_player().join_url)
        page = phone.page
        page.clock.install()
        wait_until_ready_for_offline(phone)
        server.kill()
        page.goto(f"{server.url}/pda/")
        page.clock.fast_forward("10:30")
        expect(page.locator("#banners")).to_contain_text("10 min old")
        # Two artifacts, two landmarks, a trader, a control point and the three hazards that are not hidden.
        expect(phone.markers).to_have_count(9)
        expect(page.locator(".area-boundary")).to_have_count(1)
        expect(page.locator(".field-picture")).not_to_have_js_property("naturalWidth", 0)
        expect(phone.open("quests")).to_contain_text("Collect 3 Moonlight")

        server.start()
        expect(page.locator("#link-state")).to_have_text("Live")
        phone.open("more").get_by_role("button", name="Sign out").click()
        page.locator("#dialog").get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading", name="Join the game")).to_be_visible()
        wait_until(
            lambda: page.evaluate("async () => localStorage.length + (await caches.keys()).length") == 0
        )


def test_a_new_version_replaces_the_stored_one(chromium, tmp_path):
    with Server(migrated_folder(tmp_path / "data")).start() as server:
        phone = chromium.phone(server.new_game().new_player().join_url)
        wait_until_ready_for_offline(phone)
        server.kill()
        (tmp_path / "pda").mkdir()
        (tmp_path / "pda" / "night.css").write_text("#player-xp { opacity: 0.5 }")
        server.env |= {
            "DJANGO_SETTINGS_MODULE": "tests.browser.next_version_settings",
            "NEXT_VERSION": str(tmp_path),
        }
        server.start()
        expect(phone.page.locator("#player-xp")).to_have_css("opacity", "0.5")
        assert len([name for name in phone.page.evaluate("caches.keys()") if name.startswith("shell")]) == 1
        server.kill()
        phone.page.reload()
        expect(phone.page.locator("#link-state")).to_have_text("Offline")
        expect(phone.page.locator("#player-xp")).to_have_css("opacity", "0.5")


def test_with_no_socket_it_polls(server, chromium):
    gm = server.new_game(holdSeconds=0)
    gm.spawn()
    page = chromium.page(**PHONE, permissions=["geolocation"], geolocation=SPOT)
    page.route_web_socket("**/ws/pda/**", lambda socket: socket.close())
    page.goto(gm.new_player().join_url)
    Phone(page).extract()
    expect(page.locator("#bag-count")).to_have_text("1/20")
    expect(page.locator("#link-state")).to_have_text("Slow link")


def test_a_silent_socket_is_replaced_and_an_old_fix_dropped(server, chromium):
    page, sockets = chromium.page(**PHONE, permissions=["geolocation"], geolocation=SPOT), []
    page.clock.install()
    page.on("websocket", lambda socket: sockets.append(socket))
    page.goto(server.new_game().new_player().join_url)
    expect(page.locator(".status-bar")).to_contain_text("GPS ±0 m Live")
    page.evaluate("navigator.geolocation.watchPosition = () => 0")
    with page.expect_websocket():
        page.clock.run_for(27_000)
    expect(page.locator("#gps-state")).to_have_text("No GPS")
    assert len(sockets) > 1
