from math import dist
from random import Random

import pytest

from game.pda.grid import Grid
from world.geo.geometry import Place, random_place, to_vector


@pytest.mark.parametrize("center", [Place(50, 30), Place(0, 180), Place(-89.999, 0)])
def test_it_finds_what_going_through_everything_would(center):
    rng, grid, truth = Random(1), Grid(200), {}
    for _step in range(500):
        key, vector = rng.randrange(60), to_vector(random_place(center, 400, rng))
        truth[key] = None if rng.random() < 0.2 else vector
        grid.put(key, truth[key])
        meters = rng.choice([0, 30, 100, 450])
        apart = {key: dist(vector, there) for key, there in truth.items() if there}
        assert grid.within(vector, meters) == {key: one for key, one in apart.items() if one <= meters}
