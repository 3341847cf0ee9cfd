from playwright.sync_api import expect

from tests.support.areas import box
from tests.support.browser import MARKUP
from tests.support.server import SPOT
from world.geo.geometry import Place, travel

HERE = Place(**SPOT)


def test_a_leader_commands_a_player_answers_and_a_reveal_ends_with_no_signal(server, chromium):
    gm = server.new_game()
    leader, rival = gm.new_player("Strelok"), gm.new_player("Fang")
    for player, name in ((leader, "Red"), (rival, "Blue")):
        gm.call("PATCH", f"players/{player.id}", {"teamId": gm.post("teams", {"name": name})["id"]})
    gm.post(
        "hazards",
        {
            "kind": "anomaly",
            "name": "Burner",
            "anomalyType": "fire",
            "visible": False,
            "geometry": box(-70, -20, -40, 20, around=HERE),
        },
    )
    phone, other = (
        chromium.phone(leader.join_url, SPOT),
        chromium.phone(rival.join_url, travel(HERE, 0, 60)._asdict()),
    )
    page, console = phone.page, chromium.admin(server, gm.slug)
    dialog = page.locator("#dialog")
    expect(page.locator("#dose")).to_contain_text("Anomaly near")
    expect(page.locator("#lead, .hazard-anomaly")).to_have_count(0)
    gear = gm.post("artifact-types", {"name": "Veles", "showsAnomaliesMeters": 60, "protects": {"fire": 100}})
    gm.post(f"players/{leader.id}/inventory", {"itemId": gear["id"]})
    expect(page.locator(".hazard-anomaly")).to_have_count(1)

    phone.open("bag").get_by_text("Veles").click()
    expect(dialog).to_contain_text("protects against fire by 100%")
    gm.post("messages", {"text": "All well?", "playerId": leader.id})
    dialog.get_by_role("button", name="Close").click()
    phone.open("inbox").get_by_role("button", name="Answer").click()
    dialog.locator("input").fill(MARKUP)
    dialog.get_by_role("button", name="Send").click()
    expect(page.locator("#view-inbox")).to_contain_text(f"You: {MARKUP}")
    console.locator("#receipts").get_by_text("answers: 1").click()
    expect(console.locator("#receipts .replies")).to_contain_text(MARKUP)

    console.evaluate(
        f"import('/static/console/toolkit.js').then(({{ select }}) => select('player:{leader.id}'))"
    )
    console.get_by_role("button", name="Make leader").click()
    phone.open("map")
    page.click("#lead")
    dialog.get_by_role("button", name="Place a pin").click()
    page.click("#map", position={"x": 250, "y": 90})
    dialog.locator("input").fill("<b>Sniper")
    page.context.set_offline(True)
    dialog.get_by_role("button", name="Place a pin").click()
    expect(phone.notices).to_contain_text("waits in your outbox")
    page.context.set_offline(False)
    expect(page.locator(".pin-marker")).to_contain_text("<b>Sniper")
    page.click("#lead")
    dialog.get_by_role("button", name="Write to the team").click()
    dialog.locator("input").fill("Go north")
    dialog.get_by_role("button", name="Send").click()
    expect(page.locator("#view-inbox")).to_contain_text("Leader Strelok")
    expect(page.locator("#inbox")).to_be_hidden()

    console.get_by_role("button", name="Reveal", exact=True).click()
    console.get_by_label("Minutes").fill("0.1")
    console.locator("#dialog").get_by_role("button", name="Reveal").click()
    expect(page.locator("#revealed")).to_contain_text("You are revealed")
    expect(other.page.locator(".revealed-marker")).to_contain_text("Strelok")
    expect(console.locator("#reveals")).to_contain_text("Strelok → Blue")
    other.page.context.set_offline(True)
    expect(other.page.locator(".revealed-marker, .pin-marker, #lead")).to_have_count(0)
    expect(page.locator("#revealed")).to_be_hidden()
    expect(console.locator("#reveals")).to_be_hidden()
