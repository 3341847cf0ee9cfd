from PIL import Image
from playwright.sync_api import expect

from tests.support.areas import box
from tests.support.browser import MARKUP
from tests.support.factories import HERE, north


def test_an_area_is_drawn_and_then_reshaped(server, chromium):
    gm = server.new_game()
    gm.spawn()
    page = chromium.admin(server, gm.slug)
    page.goto("/admin/world/area/add/")
    for x, y in [(200, 80), (600, 80), (600, 340), (200, 340), (200, 80)]:
        # Leaflet.draw ignores a click that follows the last within 50 ms.
        page.click("#id_map", position={"x": x, "y": y}, delay=80, force=True)
        page.wait_for_timeout(80)
    page.click("[name=_save]")
    expect(page.locator(".area-boundary")).to_have_count(1)
    (drawn,) = gm.get("areas")["items"]
    assert len(drawn["geometry"]["coordinates"][0]) == 5

    page.goto(f"/admin/world/area/{drawn['id']}/change/")
    page.locator(".leaflet-editing-icon").first.drag_to(
        page.locator("#id_map"), target_position={"x": 90, "y": 20}
    )
    page.click("[name=_save]")
    expect(page.locator(".messagelist .success")).to_be_visible()
    assert gm.get("areas")["items"][0]["geometry"] != drawn["geometry"]


def test_a_picture_is_fitted_by_dragging_and_shows_on_the_pda(server, chromium, tmp_path):
    gm = server.new_game()
    gm.spawn()
    Image.new("RGB", (400, 300), "olive").save(tmp_path / "field.png")
    phone, page = chromium.phone(gm.new_player().join_url), chromium.admin(server, gm.slug)
    page.goto("/admin/world/game/")
    page.get_by_role("link", name=gm.slug).last.click()
    page.set_input_files("#id_map_picture", tmp_path / "field.png")
    expect(page.locator(".corner")).to_have_count(4)
    before = page.input_value("#id_top_left")
    page.locator("#id_map").scroll_into_view_if_needed()
    page.locator(".corner").first.drag_to(page.locator("#id_map"), target_position={"x": 120, "y": 20})
    expect(page.locator("#id_top_left")).not_to_have_value(before)
    page.click("[name=_save]")
    expect(phone.page.locator(".field-picture")).to_be_visible()


def test_the_pda_warns_on_the_wrong_side(server, chromium):
    gm = server.new_game()
    gm.post("areas", {"kind": "boundary", "geometry": box(-100, -100, 100, 100)})
    gm.post("areas", {"kind": "no-go", "name": MARKUP, "geometry": box(-10, 40, 10, 60)})
    phone = chromium.phone(gm.new_player().join_url, north(50)._asdict())
    banners = phone.page.locator("#banners")
    expect(banners).to_contain_text(f"no-go area: {MARKUP}")
    expect(phone.page.locator(".area-name")).to_contain_text(MARKUP)
    phone.walk_to(north(150)._asdict())
    expect(banners).to_contain_text("outside the field")
    phone.walk_to(HERE._asdict())
    expect(banners).to_be_empty()
