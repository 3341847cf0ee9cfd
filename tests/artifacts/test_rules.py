from collections import Counter
from random import Random

import pytest

from artifacts import rules
from tests.support.factories import HERE
from world.geo.geometry import WGS84, Place, distance

ORIGINS = pytest.mark.parametrize(
    "origin",
    [Place(0, 0), Place(70, 25), Place(-16.8, 179.9999), Place(65, -180)],
    ids=["equator", "latitude 70", "beside the date line", "on the date line"],
)


@ORIGINS
def test_radius_0_is_exactly_the_original(origin):
    assert rules.respawn_position(origin, 0, Random(1)) == origin


@ORIGINS
@pytest.mark.parametrize("radius", [50, 500])
def test_positions_are_within_the_radius_and_uniform_by_area(origin, radius):
    rng, cells = Random(1), Counter()
    for _draw in range(4000):
        place = rules.respawn_position(origin, radius, rng)
        bearing, _back, meters = WGS84.inv(*reversed(origin), *reversed(place))
        assert meters <= radius
        assert abs(place.longitude) <= 180
        # Five rings of equal area, each in eight sectors.
        cells[int(5 * (meters / radius) ** 2), int(bearing % 360 // 45)] += 1
    assert len(cells) == 40
    # Chi-squared with 39 degrees of freedom passes 72 once in a thousand.
    assert sum((count - 100) ** 2 / 100 for count in cells.values()) < 72


def test_the_position_function_caps_the_radius():
    rng = Random(1)
    assert 490 < max(distance(HERE, rules.respawn_position(HERE, 9000, rng)) for _draw in range(500)) <= 500


@ORIGINS
def test_the_circle_contains_the_artifact_off_its_centre(origin):
    rng = Random(1)
    assert all(1 < distance(origin, rules.circle_center(origin, rng)) < 50 for _draw in range(500))


@pytest.mark.parametrize(
    ("delay", "radius", "name"), [(5, 20, "fast"), (30, 50, "normal"), (120, 100, "slow"), (5, 50, None)]
)
def test_presets(delay, radius, name):
    assert rules.preset_of(delay, radius) == name
