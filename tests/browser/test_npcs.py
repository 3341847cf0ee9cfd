import re

from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.server import SPOT


def test_a_kill_and_a_respawn_as_a_second_pda_sees_them(server, chromium):
    gm = server.new_game(attackCooldownSeconds=0)
    point = gm.spawn_point(MARKUP, hit_points=20)
    hunter, watcher = (chromium.phone(gm.new_player(name).join_url, SPOT) for name in "AB")
    expect(watcher.marker(point)).to_contain_text(MARKUP)
    hunter.page.get_by_role("button", name="Attack").click()
    expect(watcher.marker(point).locator("progress")).to_have_attribute("value", "10")
    hunter.page.get_by_role("button", name="Attack").click()
    expect(watcher.markers).to_have_count(0)
    expect(hunter.page.locator("#player-xp")).to_have_text("7 XP")
    gm.let_time_pass(120)
    expect(watcher.markers.locator("progress")).to_have_attribute("value", "20")
    expect(watcher.marker(point)).to_have_count(0)


def test_an_actors_code_typed_and_then_scanned(server, chromium):
    gm = server.new_game()
    point = gm.spawn_point(playedByActor=True)
    actor, phone = chromium.page(), chromium.phone(gm.new_player().join_url, SPOT)

    def code():
        expect(actor.locator("#code")).to_have_text(re.compile(r"^\w{6}$"))
        return actor.inner_text("#code")

    actor.goto(point["actorUrl"])
    phone.page.click("#attack")
    phone.page.get_by_role("textbox").fill(code())
    phone.page.keyboard.press("Enter")
    expect(actor.locator("#code")).to_have_text(re.compile(r"\d:\d\d"))
    gm.fast_forward(120)
    phone.page.goto(f"{server.url}/pda/#kill={code()}")
    expect(phone.page.locator("#player-xp")).to_have_text("14 XP")
