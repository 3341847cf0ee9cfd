import pytest

from game.files.places.found import ReadOptions
from game.files.places.readers import ColumnsNeeded, read_places

MILL, SYDNEY = (50.123, 30.456), (-33.868803, 151.209304)


def read(text, **options):
    return read_places("a.csv", text.encode(), ReadOptions(**options)).points


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Ort;Planquadrat\nMill;36UUA1815555406", MILL),
        ("План\nМісце,Квадрат\nMill,36U UA 18155 55406", MILL),
        ("Mill,36U UA 18155 55406", MILL),
        ("Name,Where\nMill,56H 334369 6250948", SYDNEY),
        ("Name,Zone,Letter,Easting,Northing\nMill,56,H,334369,6250948", SYDNEY),
        ("Name,Streifen,Feld,Easting,Northing\nMill,56,h,334369,6250948", SYDNEY),
        ("Name,Zone,Letter,Easting,Northing\nMill,5.6E+01,H,3.34369E+05,6.250948E+06", SYDNEY),
        ("Name,GZD,Easting,Northing\nMill,56H,334369,6250948", SYDNEY),
        ("Name,Easting,Northing,Zone,Бік\nMill,334369,6250948,56,Південь", SYDNEY),
        # These metres also lie in the northern band S.
        ("Name,Zone,Hemisphere,Easting,Northing\nMill,19,S,500000,4000000", (-54.1481, -69)),
    ],
)
def test_the_values_say_what_a_column_holds(text, place):
    (point,) = read(text)
    assert (point.name, point.place) == ("Mill", pytest.approx(place, abs=2e-5))


def test_with_no_band_the_field_says_which_hemisphere():
    text = "Zone,Easting,Northing\n56,334369,6250948"
    assert read(text, is_near_field=lambda place: place.latitude < 0)[0].place == pytest.approx(SYDNEY)


def test_two_columns_of_positions_are_asked_about():
    with pytest.raises(ColumnsNeeded):
        read("Von;Nach\n36UUA1815555406;36UUA1815555407")
