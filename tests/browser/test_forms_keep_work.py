from playwright.sync_api import expect

TOUCH = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def test_forms_on_a_phone(server, chromium):
    gm = server.new_game()
    page = chromium.admin(server, gm.slug, **TOUCH)

    page.goto("/admin/world/area/add/")
    page.get_by_label("Go to").fill("50.123, 30.456")
    page.keyboard.press("Enter")
    expect(page.locator(".leaflet-control-scale-line")).not_to_contain_text("km")
    for count, (x, y) in enumerate([(100, 120), (280, 120), (280, 300), (100, 300)], 1):
        page.tap("#id_map", position={"x": x, "y": y})
        expect(page.locator(".leaflet-editing-icon")).to_have_count(count)
        if count == 2:
            page.tap("[name=_save]")
            expect(page.locator(".go-to-note")).to_contain_text("three corners")
    page.tap("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    (ring,) = gm.get("areas")["items"][0]["geometry"]["coordinates"]
    assert len(ring) == 5 and abs(ring[0][1] - 50.123) < 0.01

    page.goto("/admin/world/schedule/add/")
    page.fill("#id_name", "Night")
    page.fill("#id_ranges-0-start", "22:00")
    page.tap("[name=_save]")
    expect(page.locator(".field-end .errorlist")).to_be_visible()
    page.fill("#id_ranges-0-end", "06:00")
    page.tap("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()

    page.goto("/admin/collectibles/room/add/")
    page.fill("#id_number", "1")
    page.fill("#id_name", "Cellar")
    page.tap("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    page.goto("/admin/collectibles/collectible/add/")
    page.fill("#id_respawn", "77")
    page.select_option("#id_room", index=1)
    expect(page.locator("#plan")).to_be_visible()
    expect(page.locator("#id_respawn")).to_have_value("77")
