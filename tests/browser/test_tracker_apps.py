from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.support.server import SPOT


def test_more_sets_an_app_up_and_says_when_it_is_heard(server, chromium):
    gm = server.new_game()
    phone = chromium.phone(gm.new_player().join_url, SPOT)
    page, card = phone.page, phone.page.locator("#tracker")
    phone.open("more")
    expect(card).to_be_hidden()
    gm.call("PATCH", "game", {"trackerApps": True})
    expect(card).to_contain_text("No app has reported")

    page.get_by_role("button", name="Set up Traccar Client").click()
    link = page.get_by_role("link", name="Send the settings").get_attribute("href")
    told = dict(parse_qsl(urlsplit(link).query))
    point = {"id": told["id"], "lat": SPOT["latitude"], "lon": SPOT["longitude"]}
    assert server.http.post(urlsplit(told["url"]).path, data=point).status_code == 200
    page.get_by_role("button", name="Close").click()
    expect(card).to_contain_text("Your app is reporting.")
    assert told["id"] not in server.output
