from playwright.sync_api import expect

SMALL = {"viewport": {"width": 360, "height": 640}}


def test_a_removal_is_undone_from_its_message(server, chromium):
    gm = server.new_game(practice=False)
    artifact = gm.spawn("Moonlight")
    goal = {"kind": "collect", "targetId": artifact["typeId"], "count": 1}
    gm.post("quests", {"title": "Night shift", "objectives": [goal]})
    desk = chromium.admin(server, gm.slug, **SMALL)
    desk.goto("/admin/")
    desk.locator("input[type=search]").fill("Moonlight")
    desk.get_by_role("button", name="Moonlight").first.click()
    desk.get_by_role("button", name="Remove").click()
    expect(desk.locator("#dialog")).to_contain_text("“Night shift” asks for Moonlight")
    desk.screenshot(path="/tmp/undo-1.png")
    desk.locator("#dialog").get_by_role("button", name="Remove").click()
    offer = desk.locator(".undo-offer")
    expect(offer).to_contain_text("Artifact deleted: Moonlight")
    desk.screenshot(path="/tmp/undo-2.png")
    offer.get_by_role("button", name="Undo").dblclick()
    expect(offer).to_be_hidden()
    assert [one["id"] for one in gm.get("artifacts")["items"]] == [artifact["id"]]

    desk.goto(f"/admin/artifacts/artifact/{artifact['id']}/delete/")
    desk.screenshot(path="/tmp/undo-3.png")
    desk.click("#content input[type=submit]")
    desk.screenshot(path="/tmp/undo-4.png")
    desk.locator(".messagelist").get_by_role("button", name="Undo").dblclick()
    expect(desk.locator(".messagelist")).to_contain_text("Undone: Artifact deleted: Moonlight")
    assert gm.get("artifacts")["count"] == 1
    gm.call("DELETE", f"artifacts/{artifact['id']}")  # SHOT
    desk.goto("/admin/changes/")  # SHOT
    desk.screenshot(path="/tmp/undo-5.png")
    server.python("User.objects.update(is_superuser=True)")  # SHOT
    desk.goto("/admin/backups/")  # SHOT
    desk.click("#content input[type=submit]")  # SHOT
    desk.screenshot(path="/tmp/undo-6.png")
    with desk.expect_download() as got:  # SHOT
        desk.get_by_role("button", name="Download").first.click()  # SHOT
    assert __import__("zipfile").ZipFile(got.value.path()).testzip() is None  # SHOT
    desk.set_viewport_size({"width": 1200, "height": 640})  # SHOT
    desk.goto("/admin/changes/")  # SHOT
    desk.screenshot(path="/tmp/undo-7.png")
