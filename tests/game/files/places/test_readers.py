import json
import zipfile
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from openpyxl import Workbook

from game.files.places import archives, collector
from game.files.places.found import ReadOptions
from game.files.places.readers import ColumnsNeeded, read_places

POINT = "<Placemark><name>Mühle</name><Point><coordinates>8.5678,47.1234,0</coordinates></Point></Placemark>"
RING = "<LinearRing><coordinates>8,47 9,47 9,48 8,47</coordinates></LinearRing>"


def read(suffix, content, **options):
    return read_places(
        f"f.{suffix}", content.encode() if isinstance(content, str) else content, ReadOptions(**options)
    )


def kml(body):
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>{body}</Folder></Document></kml>'


def kmz(text):
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", text)
    return stream.getvalue()


def xlsx(*rows):
    book, stream = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def geojson(position, properties, **more):
    feature = {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": position},
        "properties": properties,
    }
    return json.dumps({"type": "FeatureCollection", "features": [feature], **more})


ONE_POINT = [
    ("csv", "Koordinaten;;\nname;lat;lng\nMühle;\uff14\uff17.1234;8.5678"),
    ("csv", "name,wkt\nMühle,POINT\xa0(8.5678\xa047.1234)"),
    ("kml", kml(POINT)),
    ("kmz", kmz(kml(POINT))),
    ("gpx", '\ufeff<gpx><wpt lat="47.1234" lon="8.5678"><name>Mühle</name></wpt></gpx>'),
    ("geojson", geojson([8.5678, 47.1234], {"name": "Mühle", "latitude": 1})),
    ("xlsx", xlsx(["Plan"], [], ["Name", "Lat", "Lon"], ["Mühle", 47.1234, 8.5678])),
    ("csv", "Plan;;\n;;\nName;Breite;Länge\nMühle;47,1234;8,5678\n".encode("cp1252")),
    ("csv", 'sep=|\nname|lng|lat\n"Mühle" | 8.5678 | 47.1234'),
    ("csv", 'name,coordinates\nMühle,"47.1234, 8.5678"'),
    ("csv", "WKT,назва\nPOINT Z (8.5678 47.1234 0),Mühle"),
    ("csv", "name,note,lat,lng\nMühle,by the\nold\nroad,47.1234,8.5678"),
    ("tsv", "name\tlat\tlng\nMühle\t47°07'24.24\"N\t8°34'04.08\"E".encode("utf-16")),
]


@pytest.mark.parametrize(("suffix", "content"), ONE_POINT, ids=[suffix for suffix, _ in ONE_POINT])
def test_one_point_is_the_same_in_every_format(suffix, content):
    found = read(suffix, content)
    (point,) = found.points
    assert (point.name, found.left_out) == ("Mühle", [])
    assert point.place == pytest.approx((47.1234, 8.5678), abs=1e-9)


def test_radius_zero_is_kept_and_an_empty_delay_means_no_respawn():
    first, second = read("csv", "lat,lng,Delay (min),radius\n47.1,8.5,5 min,0\n47.2,8.5,,").points
    assert first.settings == {"respawn_enabled": True, "delay": 5, "radius": 0}
    assert second.settings == {"respawn_enabled": False}


def test_only_our_own_export_loses_an_apostrophe():
    assert read("csv", "name,lat,lng,zonekeeper_role\n''=A,47.1,8.5,npcs").points[0].name == "'=A"
    assert read("csv", "name,lat,lng\n'=A,47.1,8.5").points[0].name == "'=A"


def test_without_a_header_the_user_or_the_field_settles_the_axes():
    text = "Tower,8.5233,47.3749"
    for is_near_field in (None, lambda place: True, lambda place: False):
        with pytest.raises(ColumnsNeeded) as error:
            read("csv", text, is_near_field=is_near_field)
        assert error.value.sample == [["Tower", "8.5233", "47.3749"]]
    for options in ({"columns": ("name", "lng", "lat")}, {"is_near_field": lambda place: place[0] > 40}):
        (point,) = read("csv", text, **options).points
        assert (point.name, point.place) == ("Tower", (47.3749, 8.5233))


def test_a_projected_system_is_converted():
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::25832"}}
    for found in (
        read("json", geojson([500000, 5538630.7], {}, crs=crs)),
        read("csv", "x;y\n500000;5538630,7", crs="EPSG:25832"),
    ):
        assert found.points[0].place == pytest.approx((50, 9), abs=1e-6)
        assert found.notes == ["Converted from EPSG:25832."]


def test_holes_and_closed_paths_are_areas_and_open_paths_are_named():
    hole = f"<innerBoundaryIs>{RING}</innerBoundaryIs>"
    polygon = f"<Polygon><outerBoundaryIs>{RING}</outerBoundaryIs>{hole}</Polygon>"
    path = RING.replace("LinearRing", "LineString")
    found = read(
        "kml",
        kml(
            f"<Placemark><MultiGeometry>{polygon}{path}</MultiGeometry></Placemark>"
            f"<Placemark><name>Road</name>{path.replace('48 8,47', '48')}</Placemark>"
        ),
    )
    assert [len(rings) for rings in found.shapes[0].geometry["coordinates"]] == [2, 1]
    assert [(item.what, item.name) for item in found.left_out] == [("an open path", "Road")]


def test_a_row_of_totals_is_no_place_and_spaces_group_thousands():
    found = read("csv", "name,lat,lng,delay\nA,7.1,8.5,1\xa0500\nB,7.2,8.5,1\nTotal,14.3,17.0,1501")
    assert [point.settings["delay"] for point in found.points] == [1500, 1]
    assert [(item.where, item.what) for item in found.left_out] == [("row 4", "a row of totals")]


def test_every_bad_row_is_named():
    with pytest.raises(ValidationError) as error:
        read("csv", "lat,lng\n91,8\n\n47.1,8.5\n47.1,")
    assert [message.split(":")[0] for message in error.value.messages] == ["f.csv, row 2", "f.csv, row 5"]


REFUSED = [
    ("csv", f"wkt\nPOINT Z ({'9' * 400} 47 0)", "between -180 and 180"),
    ("json", geojson([None, 47.1], {}), "coordinate is missing"),
    ("csv", "name,lat,lng\nA,47,1234,8,5678", "more cells than the header"),
    ("csv", "name,lat,lng,delay,radius\nA,47,12,8,56", "decimal commas"),
    ("csv", "lat;lng;radius\n47,1;8,5;1.500", "thousands separator"),
    ("csv", 'name,lat,lng\n"A,47.1,8.5\nB,47.2,8.5', "row 2: a quote is not closed"),
    ("csv", "lat,lat,lng\n1.5,2.5,3.5", "more than one column"),
    ("csv", "x,y\n500000,5538630", "--crs"),
    ("csv", "wkt\n" + "GEOMETRYCOLLECTION(" * 1000, "nested"),
    ("json", "[" * 200_000, "nested"),
    ("json", geojson([8, 5678, 47, 1234], {}), "decimal points"),
    ("json", geojson([8.5, 47.1], {"name": "\ud800"}), "no name"),
    ("kml", kml("<Folder>" * 100), "nested"),
    ("kml", '<!DOCTYPE kml [<!ENTITY a "b">]><kml>&a;</kml>', "entities"),
    (
        "kmz",
        kmz(kml("<NetworkLink><name>Live</name></NetworkLink>")),
        "only a network link",
    ),
    ("kmz", kmz(kml(POINT))[:-30], "damaged"),
    ("xlsx", kmz("text"), "not a readable workbook"),
    ("xlsx", xlsx(["lat", "lng", "delay"], [47.1, 8.5, "=1+1"]), "cell C2"),
    ("gpx", kml(POINT), "not GPX"),
]


@pytest.mark.parametrize(("suffix", "content", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_what_cannot_be_read_for_certain_is_refused(suffix, content, cause):
    with pytest.raises(ValidationError, match=cause):
        read(suffix, content)


def test_the_limits(monkeypatch):
    with pytest.raises(ValidationError, match="larger than 20 MB"):
        read("kmz", bytes(20 * 2**20 + 1))
    monkeypatch.setattr(collector, "MAX_POINTS", 2)
    assert len(read("kml", kml(POINT * 2)).points) == 2
    with pytest.raises(ValidationError, match="more than 2 places"):
        read("kml", kml(POINT * 3))
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ValidationError, match="unpacks to more"):
        read("kmz", kmz(" " * 1001))


def test_full_width_metres_are_numbers():
    wide, plain = (
        read_places("a.csv", f"zone,easting,northing\n33U,{x},5538630".encode(), ReadOptions()).points
        for x in ("５００１２３．５", "500123.5")
    )
    assert wide == plain != []
