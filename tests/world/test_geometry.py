import math

import pytest

from world.geo.geometry import Place, distance, to_vector, travel


@pytest.mark.parametrize(
    ("a", "b", "meters"),
    [((0, 0), (0, 1), 111_319.49), ((0, 0), (1, 0), 110_574.39), ((0, 179.5), (0, -179.5), 111_319.49)],
)
def test_distances_are_wgs84_geodesics(a, b, meters):
    assert distance(Place(*a), Place(*b)) == pytest.approx(meters, abs=0.01)


@pytest.mark.parametrize("start", [Place(0, 0), Place(70, 25), Place(-16.8, 179.9999), Place(90, 0)])
def test_vectors_agree_with_geodesics_up_to_a_kilometre(start):
    for bearing in range(0, 360, 45):
        end = travel(start, bearing, 1000)
        assert math.dist(to_vector(start), to_vector(end)) == pytest.approx(1000, abs=1e-5)
