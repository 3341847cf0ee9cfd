"""What a plug-in's scripts can count on."""

import re
from pathlib import Path

from tests.support.browser import pda_module
from tests.support.server import SPOT
from tests.support.services import wait_until
from world.geo.geometry import Place

HERE = Place(**SPOT)
DOCS = Path(__file__).parents[2] / "docs" / "develop" / "scripts.md"
# As release 1.1.0's docs and example name them.
RELEASED = {
    "pda/nearby.js": "offerNearest",
    "pda/registry.js": "addItemNote addItemAction keepField onScan",
    "pda/outbox.js": "addEntryKind submit waiting",
    "pda/obstacles.js": "whyNot",
    "pda/badge.js": "showBadge",
    "pda/bag-news.js": "giveUp",
    "pda/money.js": "moneyText",
    "pda/qr-dialog.js": "showQr",
    "pda/quest-objectives.js": "addObjectiveLook",
    "pda/scan-codes.js": "addScannable photoOf",
    "console/api.js": "call",
    "console/registry.js": "addKind command editLink may addToolbarButton addMapAction addMapButton",
    "console/player-scanner.js": "scanPlayer",
    "world/dom.js": "fill",
}
COLOR_OF_DOT = """async (key) => {
  const [{ map }, { state }] = await Promise.all(
    ["map", "toolkit"].map((name) => import(`/static/console/${name}.js`)),
  );
  const canvas = document.querySelector(".leaflet-overlay-pane canvas");
  if (!canvas || !state.rows.has(key)) return null;
  const point = map.latLngToLayerPoint(state.rows.get(key).place).subtract(L.DomUtil.getPosition(canvas));
  return [...canvas.getContext("2d").getImageData(point.x, point.y, 1, 1).data].slice(0, 3);
}"""


def exports(page, name):
    module = pda_module(name) if name.startswith("pda/") else f"import('/static/{name}')"
    return set(page.evaluate(f"{module}.then(Object.keys)"))


def test_every_export_is_documented_and_released_names_keep_their_paths(server, chromium):
    gm = server.new_game()
    phone, console = chromium.phone(gm.new_player().join_url).page, chromium.admin(server, gm.slug)
    _start, both, on_pda, on_console, *_rest = re.split(r"^## ", DOCS.read_text("utf-8"), flags=re.M)
    for page, module, text in ((phone, "pda", on_pda), (console, "console", on_console)):
        first_cells = " ".join(re.findall(r"^\| (`.*?) \|", both + text, re.M))
        documented = set(re.findall(r"(?:^|, |` )`(\w+)", first_cells))
        assert exports(page, f"{module}/toolkit.js") == documented
    for path, names in RELEASED.items():
        page = phone if path.startswith("pda/") else console
        assert set(names.split()) <= exports(page, path), path


def test_a_row_is_coloured_by_its_own_field_and_by_a_script(server, chromium):
    gm = server.new_game()
    key = f"landmark:{gm.post('landmarks', {'name': 'Mill', **SPOT})['id']}"
    console = chromium.admin(server, gm.slug)

    def wait_for_color(color):
        wait_until(lambda: console.evaluate(COLOR_OF_DOT, key) == color, f"a dot in {color}")

    def run(script):
        console.evaluate(f"(key) => import('/static/console/toolkit.js').then((it) => {{ {script} }})", key)

    wait_for_color([0xE9, 0xEC, 0xEF])
    run("it.state.rows.get(key).color = '#ff0000'; it.redraw(key);")
    wait_for_color([255, 0, 0])
    run("it.addKind('landmark', { look: (row) => row.name === 'Mill' && { color: 'blue' } }); it.redraw(key)")
    wait_for_color([0, 0, 255])
