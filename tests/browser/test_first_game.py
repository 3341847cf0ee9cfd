"""A new GM, with no manual."""

from playwright.sync_api import expect


def test_from_the_short_form_to_a_first_artifact(server, chromium):
    page = chromium.admin(server, timezone_id="Europe/Kiev")
    page.goto("/admin/new-game/")
    expect(page.locator("#id_time_zone")).to_have_value("Europe/Kyiv")
    page.fill("#id_name", "First raid")
    page.fill("#id_latitude", "50.123, 30.456")
    page.get_by_role("button", name="Make the game").dblclick()
    expect(page.locator("#first-steps")).to_contain_text("Place artifacts")
    assert server.python("print(Game.objects.filter(name='First raid').count())").split()[-1] == "1"
    page.get_by_role("link", name="New artifact").click()
    page.select_option("#id_type", label="Crystal")
    page.click("#id_map")
    page.check("#id_respawn_enabled")
    page.get_by_role("button", name="Spawn Artifact").click()
    expect(page.locator("#result_list")).to_contain_text("After the next pickup")
    assert (
        server.python("print(round(Artifact.objects.latest('created_at').latitude, 2))").split()[-1]
        == "50.12"
    )
    page.get_by_role("link", name="Add to this game").click()
    page.click("[name=add][value=tags]")
    expect(page.locator("#nav-sidebar")).to_contain_text("Printed tags")
