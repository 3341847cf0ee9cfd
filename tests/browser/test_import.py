from playwright.sync_api import expect

from tests.support.browser import MARKUP


def test_a_table_is_previewed_with_chosen_columns_and_imported(server, chromium, tmp_path):
    gm = server.new_game()
    (tmp_path / "spots.csv").write_text("Mill,50.101,30.401\nBarn,50.102,30.404\nWell,50.103,30.402")
    page = chromium.admin(server, gm.slug)
    page.goto("/admin/import/")
    page.set_input_files("#files", tmp_path / "spots.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".import-columns")).to_contain_text("Barn")
    for number, role in enumerate(["name", "lat", "lng"], 1):
        page.get_by_label(f"Column {number}").select_option(role)
    page.select_option("#id_role", "artifacts")
    page.fill("#id_type_name", MARKUP)
    page.get_by_role("button", name="Update the preview").click()
    expect(page.locator("#import_map canvas").first).to_be_visible()
    expect(page.get_by_text("Added: 3")).to_be_visible()
    assert gm.get("artifacts")["items"] == []

    confirm = page.get_by_role("button", name="Confirm the import")
    page.select_option("#id_preset", "fast")
    expect(confirm).to_be_disabled()
    page.get_by_role("button", name="Update the preview").click()
    expect(confirm).to_be_enabled()
    confirm.click()
    expect(page.locator(".messagelist .success")).to_contain_text("Added: 3")
    assert len(gm.get("artifacts")["items"]) == 3
