from dataclasses import replace
from datetime import timedelta

import pytest

from artifacts.models import Artifact
from artifacts.system import ARTIFACTS
from tests.support.api import ok
from tests.support.clock import after, iso
from tests.support.factories import history, make_artifact, make_game, make_player, pick_up
from world.engine import timers
from world.games.actions.starting import sweep_for_player

pytestmark = pytest.mark.usefixtures("clock")


def due_in_a_minute(game, count):
    return [make_artifact(game, starts_at=after(minutes=1)) for _index in range(count)]


def scheduled():
    return list(Artifact.objects.filter(state="scheduled"))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(timers, "BATCH_SIZE", 2)
    monkeypatch.setattr(timers, "GAP_SECONDS", 0)


def test_a_failing_row_is_undone_and_postponed_and_blocks_no_other(clock, game, caplog):
    broken, *_others = due_in_a_minute(game, 3)

    def settle(lock, row):
        ARTIFACTS.settle(lock, row)
        if row == broken:
            raise ZeroDivisionError

    clock.shift(minutes=1)
    timers.sweep(replace(ARTIFACTS, settle=settle, advance=settle))
    assert len(history(game, "artifact.appeared")) == 2
    assert str(broken.pk) in caplog.text
    clock.tick(seconds=29)
    assert scheduled() == [broken]
    clock.tick(seconds=1)
    assert scheduled() == []


def test_a_sweep_settles_everything_in_batches_taking_games_in_turns(small_batches, clock, game, other_game):
    due_in_a_minute(game, 5)
    due_in_a_minute(other_game, 4)
    order = []

    def settle(lock, row):
        order.append(row.game_id)
        ARTIFACTS.settle(lock, row)

    clock.shift(minutes=1)
    timers.sweep(replace(ARTIFACTS, settle=settle, advance=settle))
    assert (scheduled(), len(order)) == ([], 9)
    assert set(order[:4]) == {game.pk, other_game.pk}


def test_an_idle_sweep_is_one_query(game, django_assert_num_queries):
    due_in_a_minute(game, 3)
    with django_assert_num_queries(1):
        timers.sweep(ARTIFACTS)


def test_a_players_sweep_is_one_batch(small_batches, clock, game):
    due_in_a_minute(game, 5)
    clock.shift(minutes=1)
    sweep_for_player(game.pk)
    assert len(scheduled()) == 3


def test_a_players_sweep_can_leave_the_worker_a_head_start(clock, game):
    due_in_a_minute(game, 1)
    for seconds, left in ((60, 1), (1, 0)):
        clock.shift(seconds=seconds)
        sweep_for_player(game.pk, timedelta(seconds=1))
        assert len(scheduled()) == left


def test_players_sweeps_are_throttled_by_game(clock):
    assert [timers.claim_player_sweep(game_id) for game_id in (1, 1, 2)] == [True, False, True]
    clock.shift(seconds=1)
    assert timers.claim_player_sweep(1)
    clock.shift(hours=-1)
    assert timers.claim_player_sweep(1)


def test_fast_forward_moves_timers_and_settles_all_that_falls_due(small_batches, no_hold, gm_api, player_api):
    artifacts = [gm_api.spawn(respawnEnabled=True) for _index in range(5)]
    for artifact in artifacts:
        player_api.pick_up(artifact)
    gm_api.fast_forward(600)
    assert gm_api.reread(artifacts[0])["nextRespawnAt"] == iso(after(minutes=20))
    gm_api.fast_forward(1200)
    assert {gm_api.state(artifact) for artifact in artifacts} == {"hidden"}


def test_fast_forward_moves_a_hold_and_its_lapse(gm_api, player_api):
    finished, abandoned = gm_api.spawn(), gm_api.spawn()
    ok(player_api.start(finished))
    ok(player_api.start(abandoned))
    gm_api.fast_forward(30)
    ok(player_api.complete(finished))
    assert gm_api.state(abandoned) == "extracting"
    gm_api.fast_forward(30)
    assert gm_api.state(abandoned) == "hidden"


def test_fast_forward_moves_no_calendar_time(gm_api):
    starting, ending = gm_api.spawn(startsAt=iso(after(hours=1))), gm_api.spawn(expiresAt=iso(after(hours=1)))
    gm_api.fast_forward(7200)
    assert (gm_api.reread(starting), gm_api.reread(ending)) == (starting, ending)


def test_fast_forward_leaves_other_games_alone(gm_api):
    elsewhere = make_game("elsewhere", hold_seconds=0)
    artifact = make_artifact(elsewhere, respawn_enabled=True)
    pick_up(make_player(elsewhere), artifact)
    gm_api.fast_forward(7200)
    artifact.refresh_from_db()
    assert artifact.next_respawn_at == after(minutes=30)


def test_a_long_sweep_finds_a_game_that_falls_due_meanwhile(
    small_batches, monkeypatch, clock, game, other_game
):
    monkeypatch.setattr(timers, "ROUNDS_A_LOOK", 1)
    due_in_a_minute(game, 6)
    make_artifact(other_game, starts_at=after(minutes=2))
    order = []

    def settle(lock, row):
        order.append(row.game_id)
        ARTIFACTS.settle(lock, row)
        clock.shift(minutes=1)

    clock.shift(minutes=1)
    timers.sweep(replace(ARTIFACTS, settle=settle, advance=settle))
    assert (len(order), order[-1]) == (7, game.pk)


def test_a_tick_passes_over_a_game_whose_sweep_is_held_up(monkeypatch, clock, game, other_game):
    due_in_a_minute(game, 1)
    make_artifact(other_game, starts_at=after(minutes=2))
    clock.shift(minutes=1)
    settle_batch, swept = timers._settle_batch, []

    def held_up(system, game_id, only):
        swept.append(game_id)
        if game_id == game.pk:
            clock.shift(minutes=1)
            timers.sweep(ARTIFACTS)
        return settle_batch(system, game_id, only)

    monkeypatch.setattr(timers, "_settle_batch", held_up)
    timers.sweep(ARTIFACTS)
    assert (swept, scheduled()) == ([game.pk, other_game.pk], [])
