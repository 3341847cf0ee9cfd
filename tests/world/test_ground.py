from random import Random

import pytest

from tests.support.areas import box, ring
from tests.support.factories import HERE, north
from world.geo.geometry import Place, distance
from world.geo.ground import Ground, Plane

pytestmark = pytest.mark.slow


def draws(ground, origin, radius, count=600):
    rng = Random(1)
    places = [ground.draw_around(origin, radius, rng) for _ in range(count)]
    assert all(ground.allows(place) and distance(origin, place) <= radius + 1e-6 for place in places)
    return [Plane(origin).point(place) for place in places]


@pytest.mark.parametrize("origin", [HERE, Place(70, 20), Place(-16.8, 179.9999)])
def test_two_slivers_are_hit_in_proportion_to_their_areas(origin):
    ground = Ground([box(-40, 0, 40, 0.03, around=origin), box(-40, 10, 40, 10.01, around=origin)])
    points = draws(ground, origin, 50, count=300)
    assert sum(point.y > 5 for point in points) / len(points) == pytest.approx(0.25, abs=0.07)
    assert sum(point.x > 20 for point in points) / len(points) == pytest.approx(0.25, abs=0.07)


def test_half_a_circle_is_uniform_by_area():
    points = draws(Ground(no_go=[box(-100, -100, 0, 100)]), HERE, 50)
    assert sum(point.x**2 + point.y**2 < 25**2 for point in points) / len(points) == pytest.approx(
        0.25, abs=0.05
    )


def test_a_hole_is_outside():
    ground = Ground([{"type": "Polygon", "coordinates": [ring(-90, -90, 90, 90), ring(-10, -10, 10, 10)]}])
    assert [ground.allows(north(meters)) for meters in (0, 50, 100)] == [False, True, False]


@pytest.mark.parametrize("radius", [0, 20])
def test_with_no_allowed_part_it_is_the_nearest_allowed_point(radius):
    ground = Ground(no_go=[box(-100, -100, 100, 30)])
    place = ground.draw_around(HERE, radius, Random(1))
    assert ground.allows(place)
    assert distance(place, north(30)) < 0.05
