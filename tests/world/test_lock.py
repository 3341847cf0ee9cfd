from contextlib import closing
from threading import Thread

import pytest
from django.db import connection

from tests.support.factories import history, make_player
from world.db.transactions import going_first, in_line
from world.engine import nudges
from world.engine.lock import locked
from world.models import Player


def numbers(game):
    return list(game.events.order_by("number").values_list("number", flat=True))


def fail_after_a_write(game):
    with pytest.raises(ZeroDivisionError), locked(game.pk) as lock:
        make_player(game)
        lock.emit("test.lost")
        raise ZeroDivisionError


@pytest.fixture
def nudged(monkeypatch):
    game_ids = []
    monkeypatch.setattr(nudges, "nudge", game_ids.append)
    return game_ids


def test_each_game_numbers_its_events_without_gaps(game, other_game):
    for _round in range(3):
        make_player(game)
        fail_after_a_write(game)
        make_player(other_game)
    game.refresh_from_db()
    assert numbers(game) == numbers(other_game) == [1, 2, 3, 4]
    assert game.last_event_number == 4


def test_a_rollback_emits_nothing(game, nudged, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        fail_after_a_write(game)
    assert history(game) == ["game.created"]
    assert not Player.objects.exists()
    assert nudged == []


def test_hubs_are_nudged_once_and_only_after_the_commit(game, nudged, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        with locked(game.pk):
            make_player(game)
            make_player(game)
        assert nudged == []
    assert nudged == [game.pk]


def test_a_failed_inner_lock_loses_only_its_own_work(game):
    with locked(game.pk) as lock:
        lock.emit("test.before")
        fail_after_a_write(game)
        lock.emit("test.after")
    assert history(game) == ["game.created", "test.before", "test.after"]
    assert numbers(game) == [1, 2, 3]
    assert not Player.objects.exists()


def test_emitting_outside_the_lock_raises(game):
    with locked(game.pk) as lock:
        pass
    with pytest.raises(RuntimeError, match="lock is held"):
        lock.emit("test.late")


def test_one_transaction_cannot_lock_two_games(game, other_game):
    with locked(game.pk), pytest.raises(RuntimeError, match="one game"):
        make_player(other_game)


def test_an_event_outlives_what_it_names(game, player, clock):
    with locked(game.pk, by="gm") as lock:
        lock.emit("test.named", player, player=player, size=3)
    player_id = player.pk
    player.delete()
    event = game.events.get(kind="test.named")
    assert (event.label, event.player_id, event.actor) == ("Strelok", player_id, "gm")
    assert (event.at, event.data) == (clock.now, {"size": 3})


def emit(lock, kind):
    lock.emit(kind)


def test_a_last_step_may_ask_for_others_and_for_one_that_has_run(game):
    def ask(lock, _nothing):
        lock.before_commit(emit, "test.first")
        lock.before_commit(emit, "test.added")
        lock.before_commit(ask, None)

    with locked(game.pk) as lock:
        lock.before_commit(emit, "test.first")
        lock.before_commit(emit, "test.first")
        lock.before_commit(ask, None)
    assert history(game, "test") == ["test.first", "test.first", "test.added"]


def test_last_steps_in_a_circle_fail_instead_of_holding_the_lock(game):
    def flip(lock, side):
        lock.before_commit(flip, not side)

    with pytest.raises(RuntimeError, match="circle"), locked(game.pk) as lock:
        lock.before_commit(flip, True)


@pytest.mark.django_db(transaction=True)
def test_a_call_for_help_passes_those_who_wait_for_the_lock(game):
    done = []

    def act(name):
        with closing(connection), locked(game.pk):
            done.append(name)

    ordinary = Thread(target=act, args=["pickup"])
    # As another writer would, who is at the head of the line.
    with in_line(game.pk):
        ordinary.start()
        call = Thread(target=going_first()(act), args=["call"])
        call.start()
        call.join()
    ordinary.join()
    assert done == ["call", "pickup"]
