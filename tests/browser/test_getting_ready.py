from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.server import SPOT

RULES = (
    f"""# Safety
Keep your **goggles** on. {MARKUP}

- A whistle means cease fire
- [The site's rules](https://example.org)

| gun | joules |
|---|---|
| rifle | 1.5 |
"""
    + "\nOne more rule that fills the page.\n" * 15
)


def test_from_a_poster_to_a_confirmed_briefing(server, chromium):
    gm = server.new_game()
    gm.post("teams", {"name": "Duty"})
    gm.post("briefings", {"title": "Rules", "text": RULES})
    gm.call("PATCH", "game", {"briefingRequired": True})
    marshal = chromium.admin(server, gm.slug)
    marshal.goto(f"{server.url}/admin/check-in/?_game={gm.slug}")
    marshal.goto(marshal.get_by_role("link", name="Invitations").get_attribute("href"))
    marshal.get_by_label("Team").select_option(label="Duty")
    marshal.get_by_role("button", name="Make the link").click()
    link = marshal.locator(".invitation code").inner_text()
    marshal.goto(f"{server.url}/admin/?_game={gm.slug}")

    page = chromium.page(
        viewport={"width": 360, "height": 640}, geolocation=SPOT, permissions=["geolocation"]
    )
    page.goto(link)
    page.get_by_label("Your callsign").fill("Ghost")
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("status")).to_contain_text("has to let you in")
    expect(marshal.get_by_text("Waiting to be let in: 1")).to_be_visible()
    marshal.get_by_role("link", name="Show").click()
    marshal.get_by_role("button", name="Let in").click()
    expect(page.locator("#player-team")).to_contain_text("Duty")

    strip, dialog = page.locator("#briefing"), page.locator("#dialog")
    expect(strip).to_contain_text("Read and confirm the briefing first.")
    page.context.set_offline(True)
    strip.get_by_role("button").click()
    expect(dialog.get_by_role("heading", name="Safety")).to_be_in_viewport()
    expect(dialog).to_contain_text(MARKUP)
    dialog.get_by_role("button", name="I have read it").click()
    expect(strip).to_be_hidden()
    assert gm.get("briefings")["items"][0]["unconfirmedPlayerIds"]
    page.context.set_offline(False)
    expect(page.locator("#notices")).to_contain_text("Briefing confirmed")
    assert not gm.get("briefings")["items"][0]["unconfirmedPlayerIds"]

    gm.post("briefings", {"title": "Night", "text": "No running"})
    strip.get_by_role("button").click()
    expect(dialog.get_by_role("article").first).to_contain_text("No running")
