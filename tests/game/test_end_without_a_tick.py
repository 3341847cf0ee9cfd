"""Play is refused from the automatic end on, so pages must show it even while beat is down."""

import pytest
from django.test import Client

from tests.support.clock import after, iso
from tests.support.npcs import make_point


@pytest.fixture(autouse=True)
def _ends_in_a_minute(clock, gm_api):
    gm_api.configure(endsAt=iso(after(minutes=1)), endAutomatically=True)


def test_the_snapshot_shows_it(clock, player_api):
    assert not player_api.me()["game"]["ended"]
    clock.shift(minutes=1)
    assert player_api.me()["game"]["ended"]


def test_an_actors_page_shows_it(clock, game):
    life = f"{make_point(game, played_by_actor=True).actor_path}life"
    assert not Client().get(life).json()["ended"]
    clock.shift(minutes=1)
    assert Client().get(life).json()["ended"]
