from tests.support.browser import pda_module
from tests.support.migrated import migrated_folder
from tests.support.server import SPOT, Server
from tests.support.webkit import WebKit

# WebDriver cannot set a position, so the PDA is started again on a stand-in.
STAND_AT = """
const coords = { ...arguments[0], accuracy: 5 };
navigator.geolocation.clearWatch = (id) => clearInterval(id);
navigator.geolocation.watchPosition = (report) =>
  setInterval(() => report({ coords, timestamp: Date.now() }), 500);
"""
STAND_AT += pda_module("pda/position/gps.js") + ".then((position) => position.startPosition());"


def test_join_find_hold_bag_and_reload_with_no_server(tmp_path):
    with WebKit(tmp_path) as phone, Server(migrated_folder(tmp_path / "data")).start() as server:
        gm = server.new_game(holdSeconds=1)
        gm.spawn()
        player = gm.new_player()
        phone.open(player.join_url)
        phone.wait_for("#link-state", "Live")
        phone.run(STAND_AT, SPOT)
        phone.wait_for(".detector", "In reach")
        phone.wait_for("#hold[data-phase=ready]")
        phone.press("#hold")
        phone.wait_for("#bag-count", "1/20")
        phone.let_go()
        assert player.bag() == ["Moonlight"]
        phone.tap("[data-tab=more]")
        phone.wait_for("#self-test", "✓ The server answers")
        phone.wait_for("#self-test", "✓ Ready for no signal")

        server.kill()
        for address in (f"{server.url}/pda/", player.join_url, server.url):
            phone.open(address)
            phone.wait_for("#link-state", "Offline")
            phone.tap("[data-tab=bag]")
            phone.wait_for("#view-bag:not([hidden])", "Moonlight")
