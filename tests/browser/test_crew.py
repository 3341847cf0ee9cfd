from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.server import SPOT


def test_a_marshal_is_nearest_to_a_call_until_the_card_ends(server, chromium):
    gm = server.new_game()
    member = gm.post("crew", {"name": MARKUP, "role": "marshal"})
    nearby = {"latitude": SPOT["latitude"] + 0.001, "longitude": SPOT["longitude"]}
    page = chromium.page(geolocation=nearby, permissions=["geolocation"])
    page.goto(member["joinUrl"])
    page.click("#share-position")
    gm.new_player().post("sos", SPOT)
    alert = page.locator("#alerts li")
    expect(alert).to_contain_text(f"Nearest crew: {MARKUP} 111 m")
    expect(alert.get_by_text("Take it")).to_be_visible()
    expect(page.locator("#end-game:visible, #fast-forward:visible, #emission")).to_have_count(0)
    gm.call("PATCH", f"crew/{member['id']}", {"role": "observer"})
    expect(page.locator("#user-tools")).to_contain_text("Observer")
    expect(alert.get_by_role("button")).to_have_text(["Show on map"])
    gm.post(f"crew/{member['id']}/revoke")
    expect(page.locator("#warnings")).to_contain_text("You are signed out")
