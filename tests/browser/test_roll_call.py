from playwright.sync_api import expect

from tests.support.server import SPOT

SMALL = {"viewport": {"width": 360, "height": 640}}


def test_from_the_gate_to_the_last_one_out(server, chromium):
    gm = server.new_game(practice=False)
    ghost, wolf = gm.new_player("Ghost"), gm.new_player("Wolf")
    gm.new_player("No-show")
    details = "{'realName': 'Mara Voss', 'phone': '+49 (0)170 123 456'}"
    server.python(f"PlayerDetails.objects.create(player_id={ghost.id!r}, values={details})")
    code = server.python(f"print(Player.objects.get(pk={wolf.id!r}).join_code)").split()[-1]
    phone = chromium.phone(ghost.join_url, SPOT, **SMALL)
    strip, desk = phone.page.locator("#roll-call"), chromium.admin(server, gm.slug, **SMALL)
    desk.goto("/admin/roll-call/")
    desk.click("#scan-in")
    desk.get_by_role("button", name="Type the card's code").click()
    desk.fill("#dialog input", code)
    desk.keyboard.press("Enter")
    expect(desk.locator("#roll-summary")).to_contain_text("2 of 3")
    expect(desk.locator("a[href='tel:+49170123456']")).to_be_visible()

    desk.click("#ask")
    desk.get_by_role("button", name="Ask everyone").click()
    expect(desk.locator("#roll")).to_contain_text("Have not answered (2)")
    strip.get_by_role("button", name="I'm OK").dblclick()
    expect(desk.locator("#roll")).to_contain_text("Have not answered (1)")

    gm.post("game/end")
    desk.goto("/admin/")
    expect(desk.locator("#warnings")).to_contain_text("2 are still out.")
    phone.page.context.set_offline(True)
    strip.get_by_role("button", name="I have left").click()
    phone.page.locator("#dialog").get_by_role("button", name="I have left the field").click()
    expect(strip).to_contain_text("Not sent yet")
    phone.page.context.set_offline(False)
    expect(strip).to_contain_text("You are signed out of the field.")
    expect(desk.locator("#warnings")).to_contain_text("1 is still out.")
    gm.post(f"players/{wolf.id}/presence", {"state": "left"})
    expect(desk.locator("#warnings")).to_contain_text("still holds the players' personal details")
