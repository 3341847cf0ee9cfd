import json

import pytest
from django.core.exceptions import ValidationError

from world.admin.places import preview_place, read_place
from world.geo.coordinates import NotationError, parse_pair
from world.geo.geometry import Place, distance

MILL = Place(50.123, 30.456)


@pytest.mark.parametrize(
    "text",
    [
        "36U 318155 5555406",
        "36 n 318155,1 5555405,6",
        "36U 318155.12 m E, 5555405.62 m N",
        "36U 36318155 5555406",
        "36U UA 18155 55406",
        "36uua1815555406",
        "geo:50.123,30.456,120;u=35",
        "geo:0,0?q=50.123,30.456(Mill)",
        "https://www.google.com/maps/place/Mill/@50.2,30.5,17z/data=!3m1!4b1!4m6!8m2!3d50.123!4d30.456!16s",
        "https://www.google.de/maps/@50.123,30.456,15z?entry=ttu",
        "https://www.google.com.ua/maps/place/50%C2%B007'22.8%22N+30%C2%B027'21.6%22E/@50.2,30.5,17z",
        "https://www.google.com/maps/search/?api=1&query=50.123%2C30.456",
        "maps.google.com/?q=50.123,30.456",
        "Mill https://maps.apple.com/?ll=50.123,30.456&q=Mill",
        "https://maps.apple.com/place?coordinate=50.123%2C30.456&name=Mill",
        "https://www.openstreetmap.org/?mlat=50.123&mlon=30.456#map=12/50.2/30.5",
        "https://www.openstreetmap.org/#map=17/50.123/30.456&layers=C",
        "N 50° 7,38' O 30° 27,36'",
        "50,123° n. Br., 30,456° ö. L.",
        "30.456 Ost 50.123 Nord",
        "50°07′22.8″ пн. ш. 30°27′21.6″ сх. д.",
        "Пн 50.123 Сх 30.456",
    ],
)
def test_a_position_pasted_into_either_box(text):
    assert distance(read_place(text, ""), MILL) < 1
    assert distance(read_place("1", text), MILL) < 1


def test_the_south_and_the_west():
    assert parse_pair("33.5 пд. ш. 70.5 зх. д.") == (-33.5, -70.5)
    for zone in ("56H", "56S", "56 south"):
        assert parse_pair(f"{zone} 334369 6250948") == pytest.approx((-33.8688, 151.2093), abs=1e-4)
    assert parse_pair("18S 323394 4307395") == pytest.approx((38.8977, -77.0365), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("https://maps.app.goo.gl/AbC123", "short links"),
        ("https://osm.org/go/0EEQjE--", "short links"),
        ("https://www.google.com/maps/dir/Mill/Well/@50.2,30.5,12z", "no position"),
        ("geo:0,0?q=Mill", "no position"),
        ("http://[", "no position"),
        ("36 318155 5555406", "with its band"),
        ("36T 318155 5555406", "outside the UTM zone"),
        ("36U 5555406 318155", "outside the UTM zone"),
        ("36T UA 18155 55406", "no MGRS"),
        ("36U ZZ 18155 55406", "no MGRS"),
        ("36U UA 181 55406", "no MGRS"),
    ],
)
def test_a_link_or_reference_with_no_position_says_why(text, cause, rf):
    with pytest.raises(NotationError, match=cause):
        parse_pair(text)
    with pytest.raises(ValidationError, match=cause):
        read_place("", text)
    assert cause in json.loads(preview_place(rf.get("/", {"latitude": text})).content)["problem"]
