from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError

from collectibles import tasks
from collectibles.actions import defining
from tests.support.api import ok
from tests.support.npcs import reread
from tests.support.rooms import make_collectible, make_rule, take
from world.games.actions.games import update_game

MINUTE = timedelta(minutes=1)


@pytest.fixture
def mushroom(game, clock, player_api):
    make_rule(game, 20, 58, 60, 20), make_rule(game, 58, 59, 10, 20)
    spawn = make_collectible(game, respawn=15, variance=30)
    ok(player_api.post("rooms/1/enter"))
    return spawn


def test_the_chain_keeps_its_time_ranges(mushroom, clock):
    firsts, seconds = set(), set()
    for _cycle in range(30):
        defining.reset_room(room=mushroom.room)
        for spans, item in ((firsts, 58), (seconds, 59)):
            spans.add((reread(mushroom).evolve_at - clock.now) / MINUTE)
            clock.move_to(reread(mushroom).evolve_at)
            tasks.evolve_collectibles()
            assert reread(mushroom).item.number == item
        assert reread(mushroom).due_at is None
    assert len(firsts) == len(seconds) == 30
    assert 60 <= min(firsts) < max(firsts) <= 80
    assert 10 <= min(seconds) < max(seconds) <= 30


@pytest.mark.parametrize(("stages", "item"), [(0, 20), (1, 58), (2, 59)])
def test_a_take_gets_what_is_due_and_resets_the_spawn(game, mushroom, player_api, clock, stages, item):
    for _stage in range(stages):
        clock.tick()
        # No sweep follows the last move: the take itself settles the evolution.
        clock.move_to(reread(mushroom).evolve_at)
    assert ok(take(player_api))["item"] == item
    assert game.events.get(kind="collectible.taken").data["item"] == item
    taken = reread(mushroom)
    assert (taken.available, taken.item.number, taken.evolve_at) == (False, 20, None)
    clock.move_to(taken.respawn_at)
    tasks.respawn_collectibles()
    assert (reread(mushroom).available, reread(mushroom).item.number) == (True, 20)


@pytest.mark.slow
def test_variance_is_rolled_anew_at_every_take(mushroom, player_api, gm_api, clock):
    gm_api.configure(inventorySlots=100)
    delays = set()
    for _cycle in range(100):
        ok(take(player_api))
        delays.add((reread(mushroom).respawn_at - clock.now) / MINUTE)
        defining.respawn_now(spawn=mushroom)
    assert len(delays) == 100
    assert 15 <= min(delays) < 18 < 42 < max(delays) <= 45


def test_after_downtime_the_chain_counts_from_its_deadlines(mushroom, player_api, clock):
    ok(take(player_api))
    clock.tick(minutes=45 + 80 + 30)
    assert reread(mushroom).item.number == 59


def test_a_new_rule_starts_a_timer_and_a_deleted_one_stops_it(game, clock):
    spawn = make_collectible(game)
    rule = make_rule(game, 20, 58, 5)
    assert reread(spawn).evolve_at == clock.now + 5 * MINUTE
    defining.delete_definitions(rows=[rule])
    assert reread(spawn).due_at is None


def test_a_loop_is_refused(game, mushroom):
    with pytest.raises(ValidationError, match="loop"):
        make_rule(game, 59, 20, 1)


@pytest.mark.parametrize(
    ("night", "opens", "closes"),
    [((2025, 7, 1), 21, 4), ((2025, 10, 25), 21, 5), ((2026, 3, 28), 22, 4)],
    ids=["summer", "clocks go back", "clocks go forward"],
)
def test_a_window_across_midnight_follows_the_wall_clock(game, clock, night, opens, closes):
    update_game(game=game, time_zone="Europe/Berlin")
    spawn, midnight = make_collectible(game, start_hour=23, end_hour=6), datetime(*night, tzinfo=UTC)
    for hour, minute, present in [
        (10, 0, 0),
        (opens, -1, 0),
        (opens, 0, 1),
        (24 + closes, -1, 1),
        (24 + closes, 0, 0),
    ]:
        clock.move_to(midnight + timedelta(hours=hour, minutes=minute))
        clock.tick()
        assert reread(spawn).available == present


def test_a_start_at_one_in_the_morning_finds_it_and_fast_forward_does_not(game, gm_api, clock):
    spawn = make_collectible(game, start_hour=23, end_hour=6)
    gm_api.fast_forward(15 * 3600)
    assert not reread(spawn).available
    clock.tick(hours=15)
    assert reread(spawn).available
    update_game(game=game, time_zone="Asia/Tokyo")
    assert not reread(spawn).available
