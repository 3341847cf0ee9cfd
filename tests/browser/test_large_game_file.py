from playwright.sync_api import expect

from tests.support.maps import mbtiles, noise, tile_at
from tests.support.server import SPOT


def test_a_game_with_a_large_map_moves_in_the_browser_alone(server, chromium, tmp_path):
    zoom, x, y = tile_at(SPOT["latitude"], SPOT["longitude"], 18)
    picture, home, rented = noise(), server.new_game(), server.new_game()
    count = 25 * 2**20 // len(picture)
    source, moved = tmp_path / "forest.mbtiles", tmp_path / "game.zip"
    source.write_bytes(mbtiles({(zoom, x + at // 50, y + at % 50): picture for at in range(count)}))
    page = chromium.admin(server, home.slug)
    page.goto(f"{server.url}/admin/base-map/?_game={home.slug}")
    page.set_input_files("#file", source)
    page.click("#send")
    expect(page.locator(".messagelist")).to_contain_text("The base map is now", timeout=60_000)
    page.goto(f"{server.url}/admin/import/?_game={home.slug}")
    with page.expect_download() as download:
        page.get_by_role("link", name="game.zip").click()
    download.value.save_as(moved)
    assert moved.stat().st_size > 21 * 2**20

    page.goto(f"{server.url}/admin/import/?_game={rented.slug}")
    page.set_input_files("#files", moved)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Confirm the import").click(timeout=60_000)
    expect(page.locator(".messagelist")).to_contain_text("Imported game.zip", timeout=60_000)
    page.goto(f"{server.url}/admin/base-map/?_game={rented.slug}")
    expect(page.locator("#content-main h2")).to_have_text("forest.mbtiles")
