from playwright.sync_api import expect

from tests.support.server import SPOT


def test_a_trader_who_comes_in_mid_game_sells_once_and_the_purchase_is_handed_over(server, chromium):
    gm = server.new_game(startingMoney=100, currencyName="RU")
    giver, taker = gm.new_player("Strelok"), gm.new_player("Fang")
    phone = chromium.phone(giver.join_url, SPOT)
    page, dialog = phone.page, phone.page.locator("#dialog")
    assert "/traders/" not in page.evaluate("performance.getEntries().map((one) => one.name).join()")

    stock = [{"itemId": gm.artifact_type("Medkit")["id"], "price": 30}]
    gm.post("traders", {"name": "Sidorovich", **SPOT, "stock": stock})
    page.locator(".nearby").get_by_role("button", name="Trade").click()
    dialog.get_by_label("One more: Medkit").click()
    expect(dialog).to_contain_text("100 RU → 70 RU")
    page.route("**/trade", lambda route: (route.fetch(), route.abort()))
    dialog.get_by_role("button", name="Trade").dblclick()
    expect(dialog).to_contain_text("may have gone through")
    page.unroute("**/trade")
    dialog.get_by_role("button", name="Try again").click()
    expect(dialog).to_be_hidden()
    assert (giver.bag(), giver.get("me")["player"]["money"]) == (["Medkit"], 70)

    phone.open("bag")
    page.locator("button.slot").click()
    expect(dialog).to_contain_text("Received, not found")
    dialog.get_by_role("button", name="Hand over").click()
    dialog.get_by_role("button", name="Show the code").click()
    taker.post("handovers/accept", {"code": dialog.locator("p.code-box").inner_text()})
    expect(dialog).to_be_hidden()
    expect(phone.notices).to_contain_text("Fang has taken: Medkit.", timeout=15_000)
