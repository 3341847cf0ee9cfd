from datetime import timedelta

import pytest

from world.actions.playing import turn_of
from world.engine.refusals import Refusal
from world.games.actions import games
from world.pauses import actions as pausing


def outcome(player, minutes_ago):
    try:
        with turn_of(player, age=timedelta(minutes=minutes_ago)) as (lock, _player):
            lock.emit("test.done", player=player)
    except Refusal as refusal:
        return "waits" if refusal.waits else refusal.code
    return "counts"


@pytest.fixture(autouse=True)
def _in_the_game_for_an_hour(clock, player):
    clock.shift(hours=1)


@pytest.fixture
def step(clock, game):
    def run(action, then_minutes=10):
        action(game=game)
        clock.shift(minutes=then_minutes)

    return run


def test_what_came_before_a_pause_waits_for_the_resume(player, step):
    step(pausing.pause_game)
    assert [outcome(player, ago) for ago in (15, 5)] == ["waits", "PAUSED"]
    step(pausing.resume_game)
    assert [outcome(player, ago) for ago in (25, 15, 5)] == ["counts", "PAUSED", "counts"]


def test_what_came_before_the_end_counts_for_an_hour(clock, player, step):
    step(pausing.pause_game)
    step(games.end_game, then_minutes=59)
    assert [outcome(player, ago) for ago in (70, 65, 30)] == ["counts", "PAUSED", "GAME_OVER"]
    clock.shift(minutes=1)
    assert outcome(player, 71) == "GAME_OVER"


def test_what_was_done_before_a_reopening_stays_refused(player, step):
    step(games.end_game)
    step(games.reopen_game)
    assert [outcome(player, ago) for ago in (25, 15, 5)] == ["counts", "GAME_OVER", "counts"]


def test_the_history_keeps_both_times(clock, game, player):
    outcome(player, 3)
    event = game.events.get(kind="test.done")
    assert (event.at, event.data["happened_at"][:19]) == (
        clock.now,
        (clock.now - timedelta(minutes=3)).isoformat()[:19],
    )
