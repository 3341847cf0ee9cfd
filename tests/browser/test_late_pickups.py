"""Holds that run on the phone, and the console's list of earlier claims."""

from playwright.sync_api import expect

from tests.browser.test_forest import wait_until_ready_for_offline
from tests.support.browser import MARKUP
from tests.support.holds import hold_kept_open
from tests.support.server import SPOT
from tests.support.services import wait_until
from world.geo.geometry import Place, travel


def away(meters):
    return travel(Place(**SPOT), 0, meters)._asdict()


def claim(player, artifact, age):
    body = {"markerId": artifact["markerId"], "ageSeconds": age, "accuracy": 5, **SPOT}
    return player.request("POST", "artifacts/extract/late", body)


def test_a_hunt_with_no_signal_loses_to_the_first_to_arrive_until_the_gm_moves_it(server, chromium):
    gm = server.new_game(holdSeconds=1, offlinePickups=True)
    artifact, player, rival = gm.spawn(), gm.new_player(), gm.new_player(MARKUP)
    phone = chromium.phone(player.join_url, away(300))
    page, detector = phone.page, phone.page.locator(".detector")
    wait_until_ready_for_offline(phone)
    page.context.set_offline(True)
    page.reload()
    for meters, reading in [(200, "Cold"), (80, "Cool"), (40, "Warm"), (22, "Hot"), (0, "In reach")]:
        for step in (2, 1, 0):
            phone.walk_to(away(meters + step))
        expect(detector).to_contain_text(reading)
    phone.extract()
    expect(phone.notices).to_contain_text("does not count yet")
    page.reload()
    expect(detector).to_contain_text("waits to be sent")
    expect(page.locator("#hold")).to_have_attribute("data-phase", "idle")

    assert claim(rival, artifact, 0).is_success
    console = chromium.admin(server, gm.slug)
    page.context.set_offline(False)
    expect(phone.notices).to_contain_text(f"{MARKUP} got it first.")
    expect(console.locator("#disputes")).to_contain_text(MARKUP)
    console.get_by_role("button", name="Move to Strelok").dblclick()
    expect(console.locator("#disputes")).to_be_hidden()
    assert (player.bag(), rival.bag()) == (["Moonlight"], [])


def test_a_hold_ends_well_whatever_the_link_does(server, chromium):
    gm = server.new_game(holdSeconds=1, offlinePickups=True)
    player, rival = gm.new_player(), gm.new_player("Bea")
    phone = chromium.phone(player.join_url, SPOT)
    page, hold = phone.page, phone.page.locator("#hold")

    artifact = gm.spawn(type_name="Beaten")
    with hold_kept_open(page):
        phone.press_when_ready()
        expect(hold).to_have_attribute("data-phase", "holding")
        assert claim(rival, artifact, 0).is_success
        expect(phone.notices).to_contain_text("Bea got it first.")
    phone.let_go()

    gm.spawn(type_name="Unanswered")
    page.route("**/extract/start", lambda route: None)
    phone.extract()
    wait_until(lambda: player.bag() == ["Unanswered"])
    page.unroute("**/extract/start")

    gm.spawn(type_name="Cut off")
    with hold_kept_open(page):
        phone.press_when_ready()
        expect(hold).to_have_attribute("data-phase", "holding")
        page.context.set_offline(True)
    expect(page.locator(".detector")).to_contain_text("waits to be sent")
    phone.let_go()
    page.context.set_offline(False)
    expect(phone.notices).to_contain_text("Cut off is in your bag.")
    assert sorted(player.bag()) == ["Cut off", "Unanswered"]
