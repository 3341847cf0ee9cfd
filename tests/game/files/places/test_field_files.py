"""Files as GPS units, map sites and spreadsheets write them."""

import json
import math
import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from tests.game.files.places.test_readers import POINT, kml, read, xlsx
from world.geo.geometry import Place, distance
from world.geo.ground import Plane
from world.models.areas import validate_polygon

TOWER = Place(50, 9)
PLANE = Plane(TOWER)
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    "table",
    [
        "UTM zone,UTM band,UTM east,UTM north\n32,U,500000,5538631",
        "Zone;Rechtswert;Hochwert\n32U;500 000;5538630,7",
        "Zone,Easting,Northing\n32,500000,5538631",
        "name,UTM\nTower,32U 500000 5538631",
        "MGRS\n32U NA 00000 38630",
        "X,Y,Zone,MGRS\n9,50,Forest,32UNA001387",
        "name;coordinates\nTower;https://www.openstreetmap.org/#map=17/50/9",
    ],
)
def test_grid_columns(table):
    (point,) = read("csv", table).points
    assert distance(point.place, TOWER) < 1


def test_a_bad_grid_reference_names_its_row():
    with pytest.raises(ValidationError, match=r"row 2: .*no UTM zone"):
        read("csv", "Zone,Easting,Northing\n99U,500000,5538631")


def test_a_devices_type_is_none_and_a_geocache_has_its_title():
    bodies = [
        "<name>A</name><type>user</type>",
        "<name>GC1</name><type>Geocache|Multi-cache</type><g:cache><g:name>B</g:name></g:cache>",
        "<name>C</name><type>Moonlight</type>",
        "<name>D</name><type>user</type><extensions><zonekeeper_role>npcs</zonekeeper_role></extensions>",
    ]
    found = read("gpx", "<gpx>" + "".join(f'<wpt lat="50" lon="9">{one}</wpt>' for one in bodies) + "</gpx>")
    named = {point.name: point.type_name for point in found.points}
    assert named == {"A": "", "B": "", "C": "Moonlight", "D": "user"}


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("gpx", '<gpx><wpt lat="0" lon="0.0"><name>Final</name></wpt></gpx>'),
        ("csv", "name,lat,lng\nFinal,0,0"),
        ("csv", "name,wkt\nFinal,POLYGON EMPTY"),
        ("kml", kml("<Placemark><name>Final</name><Polygon/></Placemark>")),
        (
            "json",
            '[{"properties": {"name": "Final"}, "geometry": {"type": "Polygon", "coordinates": [[]]}}]',
        ),
    ],
)
def test_what_has_no_position_is_left_out_and_named(suffix, content):
    found = read(suffix, content)
    assert (found.points, found.shapes, [one.name for one in found.left_out]) == ([], [], ["Final"])


def walk(corners):
    places = (PLANE.place(x, y) for x, y in corners)
    fixes = "".join(f'<trkpt lat="{lat:.9f}" lon="{lng:.9f}"/>' for lat, lng in places)
    return read("gpx", f"<gpx><trk><name>Fence</name><trkseg>{fixes}</trkseg></trk></gpx>")


def circle(count, turns, noise):
    rng = random.Random(1)
    angles = (math.tau * turns * step / count for step in range(count))
    return [
        (300 * math.cos(a) + rng.gauss(0, noise), 300 * math.sin(a) + rng.gauss(0, noise)) for a in angles
    ]


@pytest.mark.parametrize(
    ("count", "turns", "noise", "said"),
    [
        (100, 1, 0, "apart, so it was closed"),
        (1500, 1, 2, "mended"),
        (500, 1.07, 1, "loose ends"),
        (11_000, 1, 0, "simplified from 11001"),
        (11_000, 1, 1, "mended"),
    ],
)
def test_a_walked_boundary_becomes_an_area_and_the_gm_is_told(count, turns, noise, said):
    found = walk(circle(count, turns, noise))
    (shape,), (note,) = found.shapes, found.notes
    validate_polygon(shape.geometry)
    assert PLANE.flatten(shape.geometry).area == pytest.approx(math.pi * 300**2, rel=0.02)
    assert note.startswith("track 1 (Fence): ")
    assert said in note


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (500, 0), (500, 500), (0, 500)],
        [(0, 0), (500, 0), (500, 3), (0, 3)],
        [(0, 0), (500, 500), (500, 0), (0, 500), (0, 3)],
    ],
    ids=["open", "there and back", "eight"],
)
def test_a_walk_around_no_one_area_is_left_out(corners):
    found = walk(corners)
    assert (found.shapes, [one.name for one in found.left_out]) == ([], ["Fence"])


def test_the_innermost_named_folder_is_the_layer():
    inner = f"<Folder><name>Rare</name>{POINT}<Folder>{POINT}</Folder></Folder>"
    text = f"<Document><name>Map</name><Folder><name>All</name>{inner}{POINT}</Folder>{POINT}</Document>"
    assert [point.layer for point in read("kml", text).points] == ["Rare", "Rare", "All", ""]


def test_a_umap_backup_is_its_layers():
    point = {"type": "Point", "coordinates": [9, 50]}
    layers = [
        {"features": [{"geometry": point}], "_umap_options": {"name": "Rare"}},
        {"features": [{"geometry": point}], "properties": {"name": "Common"}},
        {"features": [], "_umap_options": {"name": "Live", "remoteData": {"url": "https://example.org"}}},
    ]
    found = read("umap", json.dumps({"type": "umap", "geometry": point, "layers": layers}))
    assert [point.layer for point in found.points] == ["Rare", "Common"]
    assert [one.name for one in found.left_out] == ["Live"]


def test_the_encoding_is_shown_and_can_be_chosen():
    table = "name,lat,lng\nMłyn,50.1,9.1".encode("cp1250")
    for encoding, name in (("windows-1250", "Młyn"), ("windows-1252", "M³yn")):
        found = read("csv", table, encoding=encoding)
        assert (found.encoding, found.points[0].name) == (encoding, name)
    assert read("csv", "name,lat,lng\nMłyn,50.1,9.1").encoding == "utf-8"
    assert read("kml", kml(POINT)).encoding == ""


def starts_at(value):
    (point,) = read("xlsx", xlsx(["lat", "lng", "starts_at"], [50, 9, value]), zone=BERLIN).points
    return point.settings["starts_at"]


@pytest.mark.parametrize(
    "value",
    [
        "2030/06/01 18:00:00+02",
        "2030/06/01 16:00:00Z",
        "2030/06/01 19:00 UTC+3",
        "2030/06/01 18:00:00",
        "01.06.2030 18:00",
        "1 Jun 2030 6:00 PM",
        datetime.fromisoformat("2030-06-01 18:00"),
    ],
)
def test_times_as_gdal_and_spreadsheets_write_them(value):
    assert starts_at(value) == datetime(2030, 6, 1, 16, tzinfo=UTC)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("06/01/2030 18:00", "day or the month"),
        ("2030-03-31 02:30", "clocks change"),
        ("2030-10-27 02:30", "clocks change"),
        ("18:00", "must be a time"),
        ("1 Mon 2030", "must be a time"),
        ("2030/13/01", "must be a time"),
        ("2030/06/01 18:00+99", "must be a time"),
    ],
)
def test_an_unclear_time_is_refused(value, cause):
    with pytest.raises(ValidationError, match=cause):
        starts_at(value)
