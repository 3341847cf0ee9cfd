from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.server import SPOT

SHEET = (
    "Email,Name,Callsign,Faction,Phone,Emergency contact,Medical conditions,Paid\n"
    "a@example.org,Mara Voss,Ghost,Duty,+49 (0)170 1234567,Eve (mother) 0171/7654321,Asthma,yes\n"
    "b@example.org,Ilya Brandt,Ghost,Freedom,,,none,\n"
)


def test_a_marshal_checks_in_ticks_off_and_sees_whom_to_ring(server, chromium):
    gm = server.new_game()
    page, observer = chromium.page(viewport={"width": 360, "height": 640}), chromium.page()
    for one, role in ((page, "marshal"), (observer, "observer")):
        one.goto(gm.post("crew", {"name": role, "role": role})["joinUrl"])
    page.goto(f"{server.url}/admin/check-in/?_game={gm.slug}")
    page.set_input_files("[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": SHEET.encode()})
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("checkbox", name="Paid").check()
    page.get_by_role("button", name="Add players").click()
    page.get_by_role("link", name="Players' details").click()
    rows = page.locator("#desk-list li")
    expect(rows).to_have_count(2)
    page.select_option("#desk-filter", label="Without: Paid")
    expect(rows).to_contain_text(["Ilya Brandt"])
    # With no signal, a second change must not take the place of the first.
    page.route("**/api/admin/players/*", lambda route: route.abort())
    rows.get_by_label("Paid").check()
    rows.get_by_role("button", name="Edit").click()
    page.get_by_label("Medical note").fill(MARKUP)
    page.get_by_role("button", name="Save").click()
    page.unroute("**/api/admin/players/*")
    expect(rows).to_have_attribute("aria-busy", "false")
    expect(rows).to_contain_text(MARKUP)
    mara, ilya = gm.get("players")["items"]
    assert ilya["details"] == {"realName": "Ilya Brandt", "Paid": "yes", "medical": MARKUP}

    caller = gm.new_player()
    (new,) = (one for one in gm.get("players")["items"] if not one["details"])
    gm.call("PATCH", f"players/{new['id']}", {"details": mara["details"]})
    caller.post("sos", SPOT)
    call = page.locator("#alerts li")
    expect(call).to_contain_text("Medical note: Asthma")
    links = [link.get_attribute("href") for link in call.get_by_role("link").all()]
    assert links == ["tel:+491701234567", "tel:01717654321"]
    expect(observer.locator("#alerts li")).to_contain_text("calls for help")
    expect(observer.locator("#alerts li")).not_to_contain_text("Asthma")
