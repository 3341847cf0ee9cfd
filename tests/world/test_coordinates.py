import random

import pytest

from world.geo.coordinates import CoordinateError, parse_coordinate, parse_pair


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("50.123", 50.123),
        (" 50,123 ", 50.123),
        ("−50.123", -50.123),
        ("0", 0),
        ("0E-8", 0),
        ("-90", -90),
        ("50.123°", 50.123),
        ("50.123 s", -50.123),
        ("50°07'22.8\"N", 50.123),
        ("50° 07′ 22,8″ S", -50.123),
        ("N 50 7.38", 50.123),
        ("-0°30'", -0.5),
    ],
)
def test_a_latitude_as_people_write_it(text, value):
    assert parse_coordinate(text, "latitude") == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize(
    "text", ["", "abc", "nan", "inf", "1e+999", "90.1", "50 30", "50.1.2", "50°61'", "-50S", "30E", "1" * 500]
)
def test_what_is_no_latitude_is_refused(text):
    with pytest.raises(CoordinateError):
        parse_coordinate(text, "latitude")


def test_a_longitude_goes_to_180():
    assert parse_coordinate("180 W", "longitude") == -180
    with pytest.raises(CoordinateError, match="between -180 and 180"):
        parse_coordinate("180.1", "longitude")


@pytest.mark.parametrize(
    "text",
    [
        "50.123, 30.456",
        "50.123,30.456",
        "50.123\t30.456",
        "(50.123, 30.456)",
        "50,123;30,456",
        "50,123, 30,456",
        "50,123 30,456",
        "50,123,30,456",
        "30.456E 50.123N",
        "N50.123 E30.456",
        "50°07'22.8\"N 30°27'21.6\"E",
        "N 50 7.38 E 30 27.36",
    ],
)
def test_a_pasted_pair(text):
    assert parse_pair(text) == pytest.approx((50.123, 30.456), abs=1e-9)


@pytest.mark.parametrize("text", ["", "50.1", "47,12", "47,1234", "1,2,3", "50N 30N", "120, 30", "50, 181"])
def test_an_unclear_pair_is_refused_rather_than_guessed(text):
    with pytest.raises(CoordinateError):
        parse_pair(text)


def spellings(value, letters):
    letter, size = letters[value < 0], abs(value)
    degrees, thousandths = divmod(round(size * 3_600_000), 3_600_000)
    minutes, rest = divmod(thousandths, 60_000)
    return [
        f"{value:.7f}",
        f"{value:.7f}".replace(".", ","),
        f"{size:.7f}° {letter}",
        f"{degrees}°{minutes:02}'{rest / 1000:.3f}\"{letter}",
        f"{letter} {degrees} {thousandths / 60_000:.6f}",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_any_place_survives_every_spelling(seed):
    rng = random.Random(seed)
    for _ in range(100):
        scale = rng.choice([1, 0.01])
        place = (rng.uniform(-90, 90) * scale, rng.uniform(-180, 180) * scale)
        for lat, lng in zip(spellings(place[0], "NS"), spellings(place[1], "EW"), strict=True):
            single = (parse_coordinate(lat, "latitude"), parse_coordinate(lng, "longitude"))
            assert single == pytest.approx(place, abs=1e-6)
            separator = rng.choice([", ", ";", " "])
            assert parse_pair(lat + separator + lng) == single
            assert parse_pair(lng + separator + lat, longitude_first=True) == single
