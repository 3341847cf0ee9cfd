from playwright.sync_api import expect

SMALL = {"viewport": {"width": 360, "height": 640}}


def test_a_removal_is_undone_from_its_message(server, chromium):
    gm = server.new_game(practice=False)
    artifact = gm.spawn("Moonlight")
    goal = {"kind": "collect", "targetId": artifact["typeId"], "count": 1}
    gm.post("quests", {"title": "Night shift", "objectives": [goal]})
    desk = chromium.admin(server, gm.slug, **SMALL)
    desk.goto("/admin/")
    desk.fill("#search", "Moonlight")
    desk.locator("#matches a").first.click()
    desk.get_by_role("button", name="Remove").click()
    expect(desk.locator("#dialog")).to_contain_text("“Night shift” asks for Moonlight")
    desk.locator("#dialog").get_by_role("button", name="Remove").click()
    offer = desk.locator(".undo-offer")
    expect(offer).to_contain_text("Artifact deleted: Moonlight")
    offer.get_by_role("button", name="Undo").dblclick()
    expect(offer).to_be_hidden()
    assert [one["id"] for one in gm.get("artifacts")["items"]] == [artifact["id"]]

    desk.goto(f"/admin/artifacts/artifact/{artifact['id']}/delete/")
    desk.click("#content input[type=submit]")
    expect(desk.locator(".messagelist li")).to_have_count(1)
    desk.locator(".messagelist").get_by_role("button", name="Undo").dblclick()
    expect(desk.locator(".messagelist")).to_contain_text("Undone: Artifact deleted: Moonlight")
    assert gm.get("artifacts")["count"] == 1
