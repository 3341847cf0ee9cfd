from playwright.sync_api import expect

from tests.support.browser import MARKUP
from tests.support.maps import box, kmz, mbtiles, noise, overlay, quarters, tile_at
from tests.support.migrated import migrated_folder
from tests.support.server import SPOT, Server
from tests.support.services import wait_until

LOADED = "[...document.querySelectorAll('.base-map-tile img')].filter((one) => one.naturalWidth).length"
FULL = "Cache.prototype.put = () => Promise.reject(new DOMException('', 'QuotaExceededError')); 0"


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})
    page.click("#send")
    expect(page.locator(".messagelist")).to_contain_text(f"The base map is now {name}")
    wait_until(lambda: page.evaluate(LOADED))


def test_an_uploaded_map_is_downloaded_in_fits_and_shown_with_the_server_gone(chromium, tmp_path):
    north, east = SPOT["latitude"], SPOT["longitude"]
    zoom, x, y = tile_at(north, east, 16)
    tiles = {(zoom, x + right, y + down): noise() for right in range(-3, 4) for down in range(-3, 4)}
    with Server(migrated_folder(tmp_path)).start("--demo") as server:
        player = server.new_game("forest").new_player()
        phone = chromium.phone(player.join_url, SPOT)
        page, more = phone.page, phone.open("more")
        expect(more).to_contain_text("✓ Ready for no signal")
        expect(more).not_to_contain_text("The map")

        admin = chromium.admin(server, "forest")
        admin.goto("/admin/base-map/?_game=forest")
        upload(admin, "forest.mbtiles", mbtiles(tiles, attribution=MARKUP.replace("<", "&lt;")))
        expect(admin.locator(".leaflet-control-attribution")).to_contain_text(MARKUP)
        expect(more).to_contain_text("✕ The map is complete")

        card = page.locator("#map-download")
        page.evaluate(FULL)
        card.get_by_role("button", name="Download the map").click()
        expect(card).to_contain_text("no room for the map")
        page.reload()
        page.route(lambda url: "/pack?" in url and "after=0" not in url, lambda route: route.abort())
        phone.open("more").get_by_role("button", name="Download the map").click()
        expect(card).to_contain_text("goes on when the connection is back")
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.unroute_all()
        page.reload()
        expect(phone.open("more")).to_contain_text("✓ The map is complete")
        assert not [url for url in asked if url.endswith("after=0")]

        corners = box(north + 0.003, north - 0.003, east + 0.005, east - 0.005, rotation=20)
        upload(admin, "course.kmz", kmz(overlay("a.png", corners), {"a.png": quarters()}))
        expect(more).to_contain_text("✕ The map is complete")
        wait_until(lambda: not [name for name in page.evaluate("caches.keys()") if name.startswith("map")])
        card.get_by_role("button", name="Download the map").click()
        expect(more).to_contain_text("✓ The map is complete")
        expect(more).to_contain_text("✓ Ready for no signal")

        server.kill()
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        phone.open("map")
        wait_until(lambda: page.evaluate(LOADED))
        expect(phone.open("more")).to_contain_text("✓ The map is complete")
