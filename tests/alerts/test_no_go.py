from random import Random

import pytest

from alerts.models import Alert
from tests.support.areas import make_area
from tests.support.clock import after
from tests.support.factories import north
from world.engine.systems import declared
from world.geo.fixes import Fix
from world.models import Game
from world.tracking import crossings, positions


@pytest.fixture
def walk(clock, game, player, monkeypatch):
    """The no-go area lies from 100 to 200 m north, and the boundary at 500."""
    monkeypatch.setattr(positions, "belief_listeners", [crossings.note_fix])
    make_area(game, "boundary", -500, -500, 500, 500)
    make_area(game, "no-go", -50, 100, 50, 200, name="Quarry")

    def walk(*meters):
        for one in meters:
            clock.shift(seconds=2)
            positions.report(game.pk, player.pk, Fix(*north(one), 5))
            crossings.follow_fixes()
        return list(Alert.objects.order_by("number").values_list("text", "is_over"))

    return walk


def test_one_alert_for_each_stay_also_across_a_restart(walk, player):
    assert walk(0, 150, 150, 150, 150) == [("Quarry", False)]
    positions.forget([player.pk]), crossings._fences.clear()
    assert walk(150, 150, 150, 150) == [("Quarry", False)]
    assert walk(300, 300, 600, 600, 600) == [("Quarry", True), ("Outside the boundary", False)]


def test_stray_fixes_raise_and_end_nothing(walk):
    assert walk(150, 0, 0, 150, 0, 0, 900, 0) == []
    assert walk(150, 150, 150, 0, 150, 150, 150) == [("Quarry", False)]


def test_ten_minutes_on_the_edge(walk):
    rng = Random(1)
    assert len(walk(120, 120, 120, *(rng.gauss(100, 6) for _ in range(300)))) == 1


def test_a_narrow_area_that_is_drawn_later_counts(walk, game):
    assert walk(0, 0, 0) == []
    make_area(game, "no-go", -50, -4, 50, 4, name="Rails")
    assert walk(0) == [("Rails", False)]


@pytest.mark.parametrize(
    "times",
    [{"starts_at": after(hours=1)}, {"ends_at": after(), "end_automatically": True}, {"ended_at": after()}],
)
def test_only_while_play_goes_on(walk, times):
    Game.objects.update(**times)
    assert walk(150, 150, 150, 150) == []
    # Play goes on past the planned end.
    Game.objects.update(starts_at=None, ended_at=None, ends_at=after(), end_automatically=False)
    assert len(walk(150)) == 1


def test_fixes_that_cross_nothing_share_their_queries(walk, game, player, django_assert_max_num_queries):
    walk(0)
    with django_assert_max_num_queries(1 + sum(len(system.watches) for system in declared())):
        for _ in range(10):
            positions.report(game.pk, player.pk, Fix(*north(0), 5))
        crossings.follow_fixes()
