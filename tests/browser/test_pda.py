from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.server import SPOT
from tests.support.services import wait_until
from world.geo.geometry import Place, travel


def north(meters):
    return travel(Place(**SPOT), 0, meters)._asdict()


def test_each_refusal_says_why(server, chromium):
    gm = server.new_game(holdSeconds=0, inventorySlots=1)
    player = gm.new_player()
    player.pick_up(gm.spawn())
    gm.spawn()
    phone = chromium.phone(player.join_url, north(300))
    for place, accuracy, title, reason in [
        (north(300), 5, "Cold", "You are too far away"),
        (north(19.5), 5, "m away", "You are 20 m away"),
        (SPOT, 80, "±80", "Your GPS is too unsure"),
        (SPOT, 5, "±5", "Your bag is full"),
    ]:
        phone.walk_to(place, accuracy)
        expect(phone.page.locator("#pda")).to_contain_text(title)
        phone.press()
        expect(phone.notices).to_contain_text(reason)
        phone.let_go()

    phone.open("bag").get_by_role("button").click()
    phone.page.get_by_role("button", name="Discard").click()
    expect(phone.page.locator("#bag-count")).to_have_text("0/1")


def test_letting_go_frees_the_artifact(server, chromium):
    gm = server.new_game(holdSeconds=300)
    artifact = gm.spawn()
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    phone.press_when_ready()
    expect(phone.marker(artifact)).to_have_attribute("data-color", "yellow")
    phone.let_go()
    expect(phone.marker(artifact)).to_have_attribute("data-color", "green")


def test_the_map_is_true_again_after_a_gap_with_no_reload(server, chromium):
    gm = server.new_game(holdSeconds=0)
    taken, deleted = gm.spawn(respawnEnabled=True), gm.spawn()
    phone = chromium.phone(gm.new_player().join_url)
    expect(phone.markers).to_have_count(2)
    phone.page.evaluate("window.sameLoad = true")
    phone.page.context.set_offline(True)
    expect(phone.page.locator("#link-state")).to_have_text("Offline")

    gm.new_player("Fang").pick_up(taken)
    gm.fast_forward(1800)
    gm.call("DELETE", f"artifacts/{deleted['id']}")
    phone.page.context.set_offline(False)
    expect(phone.marker(gm.artifact(taken))).to_have_count(1)
    expect(phone.markers).to_have_count(1)
    assert phone.page.evaluate("window.sameLoad")


def test_practice_mode_moves_by_tapping(server, chromium):
    gm = server.new_game(holdSeconds=0, practice=True, pickupRadiusMeters=60, detectionRadiusMeters=60)
    artifact, player = gm.spawn(), gm.new_player()
    phone = chromium.phone(player.join_url)
    phone.marker(artifact).tap()
    phone.extract()
    assert wait_until(player.bag) == ["Moonlight"]


def test_two_tabs_of_one_browser_are_two_players(server, chromium):
    gm = server.new_game(holdSeconds=0)
    gm.spawn()
    first, second = gm.new_player("First"), gm.new_player("Second")
    phone = chromium.phone(first.join_url, SPOT)
    phone.page.context.new_page().goto(second.join_url)
    phone.extract()
    assert (first.bag(), second.bag()) == (["Moonlight"], [])


def test_names_stay_text(server, chromium):
    gm = server.new_game()
    artifact = gm.spawn(MARKUP)
    objective = {"kind": "collect", "targetId": artifact["typeId"], "count": 1}
    gm.post("quests", {"title": MARKUP, "objectives": [objective]})
    phone = chromium.phone(gm.new_player(MARKUP).join_url)
    phone.marker(artifact).tap()
    expect(phone.page.locator(".leaflet-tooltip")).to_have_text(f"{MARKUP}Artifact nearby (50m)")
    expect(phone.open("quests")).to_contain_text(MARKUP)
    expect(phone.page.locator("img[src=x]")).to_have_count(0)
