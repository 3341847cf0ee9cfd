from playwright.sync_api import expect

from tests.support.server import SPOT


def test_a_reload_keeps_the_open_offer_and_search_lists_a_dead_player_once(server, chromium):
    gm = server.new_game(startingMoney=100)
    gm.post(
        "traders",
        {"name": "Sid", **SPOT, "stock": [{"itemId": gm.artifact_type("Medkit")["id"], "price": 5}]},
    )
    player = gm.new_player("Ghost")
    page = chromium.admin(server, gm.slug)
    page.goto("/admin/counter/")
    page.click("#scan-customer")
    page.get_by_role("button", name="Type the card's code").click()
    # As a scanner that types would.
    page.locator("#dialog input").evaluate(
        "(box, text) => { box.value = text; }", player.get("badge")["text"]
    )
    page.keyboard.press("Enter")
    page.get_by_role("button", name="+ Medkit").click()
    page.get_by_role("button", name="Offer it").click()
    expect(page.locator("#waiting")).to_contain_text("Waiting for Ghost to confirm")
    page.reload()
    page.get_by_role("button", name="Withdraw or change the offer").click()
    expect(page.locator("#customer")).to_contain_text("The offer was withdrawn.")

    page.goto("/admin/")
    gm.post(f"players/{player.id}/kill")
    expect(page.locator("#feed")).to_contain_text("A player died")
    page.fill("#search", "Ghost")
    page.locator("#matches a").click()
    expect(page.locator("#details")).to_contain_text("Recent attempts")
