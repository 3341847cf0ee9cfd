from playwright.sync_api import expect

from tests.support.server import SPOT

CONFIG = """
[items]
20 = "Red Mushroom"
58 = "Squishy Mushroom"
[evolving]
20 = { to = 58, minutes = 60 }
[room.7]
name = "Cellar"
spawns = [{ id = 1, item = 20, x = 64, y = 96, respawn = 15 }]
"""


def test_a_room_with_two_players(server, chromium, tmp_path):
    gm = server.new_game()
    (tmp_path / "rooms.toml").write_text(CONFIG)
    server.command("importfile", "--game", gm.slug, str(tmp_path / "rooms.toml"))
    admin = chromium.admin(server, gm.slug)
    admin.goto("/admin/collectibles/room/")
    admin.get_by_role("link", name="Cellar", exact=True).click()
    admin.get_by_label("Standing inside its circle").check()
    admin.fill("#id_latitude", "{latitude}, {longitude}".format(**SPOT))
    admin.click("[name=_save]")

    taker, watcher = (chromium.phone(gm.new_player(name).join_url, SPOT) for name in "AB")
    for phone in (taker, watcher):
        phone.open("rooms").get_by_role("button", name="Enter").click()
    seen = watcher.page.locator("[data-collectible-id]")
    expect(seen).to_have_text("Red Mushroom")
    gm.let_time_pass(3600)
    expect(seen).to_have_text("Squishy Mushroom")
    taker.page.get_by_role("button", name="Squishy Mushroom").tap()
    expect(seen).to_have_count(0)
    expect(taker.page.locator("#bag-count")).to_have_text("1/20")
    gm.let_time_pass(900)
    expect(seen).to_have_text("Red Mushroom")

    admin.get_by_role("link", name="Cellar", exact=True).click()
    admin.click(".plan", position={"x": 300, "y": 200})
    admin.select_option("#id_original_item", label="Squishy Mushroom")
    admin.click("[name=_save]")
    expect(seen).to_have_count(2)

    watcher.walk_to({**SPOT, "latitude": SPOT["latitude"] + 0.001})
    expect(watcher.notices).to_contain_text("You have left the room.")
    expect(seen).to_have_count(0)

    # A door sign, scanned before the GPS has a fix.
    watcher.page.context.set_geolocation(None)
    watcher.page.goto("about:blank")
    watcher.page.goto(f"{server.url}/pda/#room=7&code=")
    expect(watcher.notices).to_contain_text("Waiting for GPS.")
    watcher.walk_to(SPOT)
    expect(seen).to_have_count(2)
