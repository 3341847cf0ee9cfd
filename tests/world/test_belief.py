import json
from pathlib import Path

import pytest

from tests.support.clock import after
from tests.support.factories import HERE, north
from world.geo import belief
from world.geo.fixes import Fix
from world.geo.geometry import distance

CASES = json.loads(Path(__file__).with_name("belief_cases.json").read_text())["cases"]


@pytest.mark.parametrize("name", CASES)
def test_what_is_believed_and_who_has_left(name):
    track = None
    for second, meters, accuracy, *expected in CASES[name]:
        new = belief.Sighting(Fix(*north(meters), accuracy), after(seconds=second))
        track = belief.weigh(track, new)
        left = belief.has_left(track, lambda place: distance(HERE, place) - 20)
        assert [track.believed is new, left] == expected, second
