import gzip
import json
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from game.backups import folder
from tests.support.admin import Admin, page_of
from tests.support.factories import make_player
from tests.support.maps import BLUE, GREEN, RED, WHITE, box, kmz, mbtiles, overlay, plain, quarters, tile_at
from world.games.actions.cloning import clone_game
from world.maps import store, uploads
from world.maps.grid import project
from world.models import Area
from world.surfaces.field_map import field_map

PAGE = "/admin/base-map/"
HOME, FAR = tile_at(50, 30, 16), tile_at(50.1, 30.1, 16)
TILES = {HOME: plain(RED), FAR: plain(BLUE, "JPEG")}
TICKET = "a" * 32


@pytest.fixture
def gm(game, settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "uploads"
    return Admin(game)


def upload(gm, content):
    return gm.post(PAGE, {"file": SimpleUploadedFile("forest", content)})


def shown(game):
    game.refresh_from_db()
    return field_map(game).get("baseMap")


def address(game, tile):
    return shown(game)["url"] + "/".join(map(str, tile))


def colour_at(gm, game, *place):
    zoom = shown(game)["maxZoom"]
    image = Image.open(BytesIO(gm.get(address(game, tile_at(*place, zoom))).content)).convert("RGB")
    pixel = image.getpixel(tuple(int(part * 2**zoom * 256) % 256 for part in project(*place)))
    return tuple(255 * round(part / 255) for part in pixel)


@pytest.mark.parametrize(
    "script", ["", "ALTER TABLE tiles RENAME TO t; CREATE VIEW tiles AS SELECT * FROM t"]
)
def test_tiles_go_to_the_games_own_people(gm, game, other_game, player, script):
    assert PAGE in gm.text(page_of(game)) and shown(game) is None
    upload(gm, mbtiles(TILES, script, maxzoom="3", format="pbf", attribution="&copy; <a href=x>Survey</a>"))
    assert (shown(game)["maxZoom"], shown(game)["attribution"]) == (16, "© Survey")
    phone, stranger, url = Client(), Client(), address(game, HOME)
    phone.get(player.join_path)
    stranger.get(make_player(other_game).join_path)
    tile = phone.get(url)
    assert (tile.content, tile["Content-Type"]) == (TILES[HOME], "image/png")
    assert tile["Cache-Control"] == "private, max-age=31536000, immutable"
    assert phone.get(address(game, tile_at(50, 30, 13))).status_code == 200
    assert phone.get(address(game, (16, 0, 0))).status_code == 204
    for outsider in (Client(), stranger, Admin(other_game, name="barman")):
        assert outsider.get(url).status_code == 404
    assert stranger.get(url.replace(f"/maps/{game.pk}/", f"/maps/{other_game.pk}/")).status_code == 404


ENDLESS = """DROP TABLE tiles;
CREATE VIEW tiles AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
SELECT i zoom_level, i tile_column, i tile_row, NULL tile_data FROM n"""
REFUSED = {
    "vector tiles": lambda: mbtiles({HOME: gzip.compress(b"\x1a")}),
    "cut short": lambda: mbtiles(TILES)[:5000],
    "damaged, or is not MBTiles": lambda: mbtiles(TILES)[:4096],
    "no such table": lambda: mbtiles({}, "DROP TABLE tiles"),
    "cannot be read": lambda: mbtiles({}, ENDLESS),
    "holds no tiles": lambda: mbtiles({}),
    "off the world": lambda: mbtiles({(2, 9, 0): plain(RED)}),
    "not a PNG": lambda: mbtiles({HOME: b"<svg/>"}),
    "neither an MBTiles nor a KMZ": lambda: b"a letter",
    "no ground overlay": lambda: kmz("<Placemark/>"),
    "unpacks to too much": lambda: kmz(" " * 11_000_000),
    "not valid KML": lambda: kmz("<open>"),
    "not inside the file": lambda: kmz(overlay("http://maps.invalid/a.png", box())),
    "no usable position": lambda: kmz(overlay("a", box(north="nan")), {"a": quarters()}),
    "not a picture": lambda: kmz(overlay("a", box()), {"a": b"words"}),
    "It is damaged": lambda: kmz(overlay("a", box()), {"a": quarters()[:300]}),
}


def test_a_bad_file_is_named_and_the_old_map_stays(gm, game, tmp_path):
    upload(gm, mbtiles(TILES))
    url = address(game, HOME)
    for cause, make in REFUSED.items():
        assert cause in " ".join(upload(gm, make()).context["problems"])
        assert gm.get(url).content == TILES[HOME]
    assert list((tmp_path / "map-uploads").iterdir()) == []


QUAD = "29.992,50.005,0 29.992,49.995,0\n30.008, 49.995 30.008,50.005"


@pytest.mark.parametrize(
    ("position", "clockwise"),
    [
        (box(), [RED, GREEN, BLUE, WHITE]),
        (box(rotation=90), [GREEN, BLUE, WHITE, RED]),
        (f"<gx:LatLonQuad><coordinates>{QUAD}</coordinates></gx:LatLonQuad>", [WHITE, RED, GREEN, BLUE]),
    ],
)
def test_an_overlay_places_itself(gm, game, position, clockwise):
    upload(gm, kmz(overlay("files\\My%20map.PNG", position), {"files/my map.png": quarters()}))
    places = [(50.0002, 29.9997), (50.0002, 30.0003), (49.9998, 30.0003), (49.9998, 29.9997)]
    assert [colour_at(gm, game, *place) for place in places] == clockwise


def test_many_overlays_join_and_keep_their_draw_order(gm, game):
    top = overlay("top", "<drawOrder>60</drawOrder>" + box(north=50.004, south=50.002))
    halves = overlay("west.jpg", box(east=30)) + overlay("east.jpg", box(west=30))
    files = {"top": plain(WHITE), "west.jpg": plain(RED, "JPEG"), "east.jpg": plain(BLUE, "JPEG")}
    upload(gm, kmz(top + halves, files))
    places = [(50, 29.9999), (50, 30.0001), (50.003, 30)]
    assert [colour_at(gm, game, *place) for place in places] == [RED, BLUE, WHITE]


def test_pieces_may_repeat_but_not_skip_or_pass_the_limit(gm, game, monkeypatch):
    content = mbtiles(TILES)

    def send(start, end):
        url = f"{PAGE}?ticket={TICKET}&offset={start}"
        return gm.post(url, content[start:end], "application/octet-stream").status_code

    finish = {"ticket": TICKET, "name": "forest", "size": len(content)}
    assert [send(0, 100), send(200, 300)] == [204, 422]
    assert "missing" in gm.post(PAGE, finish).context["problems"][0]
    assert [send(0, 100), send(100, None), send(0, 100)] == [204] * 3
    gm.post(PAGE, finish)
    assert gm.get(address(game, HOME)).content == TILES[HOME]
    monkeypatch.setattr(uploads, "MAX_BYTES", 100)
    assert [send(0, 100), send(100, 101)] == [204, 422]


def test_a_phone_downloads_what_lies_around_the_boundary(gm, game, monkeypatch):
    monkeypatch.setattr(store, "PACK_TILES", 2)
    upload(gm, mbtiles(TILES))
    ring = [[30, 50], [30.001, 50], [30, 50.001], [30, 50]]
    Area.objects.create(game=game, geometry={"type": "Polygon", "coordinates": [ring]})
    url, query = shown(game)["url"], {"box": shown(game)["box"], "after": 0}
    sizes, total = {}, gm.get(url + "size", query).json()["bytes"]
    while sum(sizes.values()) < total:
        pack = gm.get(url + "pack", query).content
        listed = json.loads(pack[4 : 4 + int.from_bytes(pack[:4], "big")])
        sizes |= {tile["name"]: tile["size"] for tile in listed}
        query["after"] = listed[-1]["number"]
    assert sum(sizes.values()) == total
    assert [name for name in sizes if name.startswith("16/")] == ["/".join(map(str, HOME))]
    assert gm.get(url + "pack", {"box": "x"}).status_code == 404


def test_a_clone_shares_the_file_which_is_backed_up_and_goes_with_its_last_user(gm, game):
    upload(gm, mbtiles(TILES))
    game.refresh_from_db()
    path = store.path_of(game.base_map["key"])
    clone = clone_game(source=game, name="Again", slug="again", starts_at=None)
    assert path in folder.files()
    gm.post(PAGE, {"remove": 1, "_game": game.slug})
    assert shown(game) is None and gm.get(address(clone, HOME)).content == TILES[HOME]
    gm.post(PAGE, {"remove": 1, "_game": clone.slug})
    assert not path.exists()


def test_a_providers_attribution_goes_with_its_tiles(game, settings):
    settings.TILE_URL, settings.TILE_ATTRIBUTION = "https://tiles.invalid/{z}/{x}/{y}.png", "© Survey"
    assert field_map(game)["tileAttribution"] == "© Survey"
    game.show_tiles = False
    assert "tileAttribution" not in field_map(game)


def on_green(body, files=None):
    return kmz(overlay("field", box()) + body, {"field": plain(GREEN), "own": plain(RED)} | (files or {}))


OWN, HIDDEN = overlay("own", box()), "<visibility>0</visibility>"
LINK = "<NetworkLink>%s<Link><href>more.kml</href></Link></NetworkLink>"


@pytest.mark.parametrize(
    ("body", "files", "colour"),
    [
        (f"<Folder>{HIDDEN}<Folder><visibility>1</visibility>{OWN}</Folder></Folder>", None, GREEN),
        (overlay("own", HIDDEN + box()), None, GREEN),
        (LINK % HIDDEN, {"more.kml": f"<kml>{OWN}</kml>"}, GREEN),
        (LINK % "", {"more.kml": f"<kml>{OWN}</kml>"}, RED),
        (overlay("own", "<color>40ffffff</color>" + box()), None, (64, 191, 0)),
        (overlay("own", "<color>ffffff80</color>" + box()), None, (128, 0, 0)),
        ('<Folder xsi:schemaLocation="never declared"/>', None, GREEN),
    ],
)
def test_players_see_a_kmz_as_google_earth_shows_it(gm, game, body, files, colour):
    upload(gm, on_green(body, files))
    tile = gm.get(address(game, tile_at(50, 30, zoom := shown(game)["maxZoom"])))
    pixel = tuple(int(part * 2**zoom * 256) % 256 for part in project(50, 30))
    assert Image.open(BytesIO(tile.content)).convert("RGB").getpixel(pixel) == pytest.approx(colour, abs=4)


def test_hidden_overlays_are_never_all_drawn_for_want_of_others(gm, game):
    refused = upload(gm, kmz(HIDDEN + OWN + OWN, {"own": plain(RED)}))
    assert "All its overlays are hidden" in refused.context["problems"][0]
    upload(gm, kmz(HIDDEN + OWN, {"own": plain(RED)}))
    assert colour_at(gm, game, 50, 30) == RED


@pytest.mark.parametrize(
    ("rows", "metadata"),
    [
        ("tms", {"scheme": "xyz", "bounds": "29.9,49.9,30.2,50.2"}),
        ("xyz", {"bounds": "29.9,49.9,30.2,50.2"}),
        ("xyz", {"scheme": "xyz", "bounds": "-180,-85,180,85"}),
        ("xyz", {"scheme": "xyz"}),
        ("tms", {"bounds": "0,0,0,0"}),
        ("tms", {"bounds": "nan,nan,nan,nan"}),
    ],
)
def test_bounds_decide_which_way_rows_count(gm, game, rows, metadata):
    flip = "UPDATE tiles SET tile_row = 65535 - tile_row" if rows == "xyz" else ""
    upload(gm, mbtiles(TILES, flip, **metadata))
    assert gm.get(address(game, HOME)).content == TILES[HOME]
