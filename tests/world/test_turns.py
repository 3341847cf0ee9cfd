"""A refused action changes nothing, and every action passes one gate."""

import pytest

from artifacts.models import Artifact
from tests.support.api import fix_at, ok, refusal
from tests.support.factories import HERE, give, history, make_artifact, make_player, north, pick_up
from tests.support.rooms import make_collectible, take
from world.actions import inventory, playing
from world.actions.playing import GATE, attempt_by, turn_of
from world.actions.signals import turn_checked
from world.engine.lock import locked
from world.engine.refusals import AccessEnded, Code, Refusal
from world.engine.systems import System
from world.games.actions import games
from world.models import Attempt, BagEntry, WrongGuess
from world.pauses import actions as pausing
from world.players import actions as players
from world.sessions import player_sessions

NO = Refusal(Code.NOT_AVAILABLE, "No.")


def test_a_refused_hand_over_keeps_the_item_and_the_attempt(game, player):
    games.update_game(game=game, inventory_slots=1)
    friend = make_player(game, "Ghost")
    entry, _full = give(player), give(friend)
    before = history(game)
    with pytest.raises(Refusal), attempt_by(player, Attempt.Action.TAKE) as (lock, giver, _attempt):
        inventory.remove_from_bag(lock, giver, entry, "bag.discarded")
        inventory.require_free_slot(lock, friend)
    assert (player.bag.count(), history(game)) == (1, before)
    assert Attempt.objects.get().refusal == Code.INVENTORY_FULL


def test_a_refusal_undoes_what_the_lock_holds_in_memory(game, player):
    def count(_game_id):
        return BagEntry.objects.count()

    with locked(game.pk) as lock:
        with pytest.raises(Refusal), turn_of(player):
            give(player)
            assert lock.recall(count) == 1
            lock.game.paused_at = lock.now
            lock.before_commit(lambda lock, kind: lock.emit(kind), "bag.late")
            raise NO
        assert (lock.recall(count), lock.game.paused_at) == (0, None)
    assert history(game, "bag") == []


def test_what_outlives_a_refusal_does_so_once_in_a_turn_within_a_turn(game, player):
    with pytest.raises(Refusal), turn_of(player), attempt_by(player, Attempt.Action.TAKE):
        player_sessions.JOIN_CODE_GUESSES.count_miss(player.pk)
        raise NO
    assert (WrongGuess.objects.count(), Attempt.objects.count()) == (1, 1)


def test_a_settled_timer_outlives_a_refusal(clock, game, no_hold, player, player_api):
    make_collectible(game)
    ok(player_api.post("rooms/1/enter"))
    ok(take(player_api))
    games.update_game(game=game, inventory_slots=1)
    clock.shift(days=1)
    before = history(game)
    assert refusal(take(player_api)) == "INVENTORY_FULL"
    assert history(game)[len(before) :] == ["collectible.respawned"]
    assert len(player_api.me()["room"]["collectibles"]) == 1


def test_a_released_claim_outlives_a_refusal(game, no_hold, gm_api, player_api, rival_api):
    artifact = gm_api.spawn()
    ok(player_api.start(artifact))
    assert refusal(player_api.complete(artifact, north(500))) == "TOO_FAR"
    assert history(game, "artifact.released") == ["artifact.released"]
    rival_api.pick_up(artifact)


def test_a_turn_is_barred_by_a_pause_unless_it_says_otherwise(game, player):
    pausing.pause_game(game=game)
    with pytest.raises(Refusal, match="paused"), turn_of(player):
        pytest.fail("The gate was open.")
    for despite in ([Code.PAUSED], GATE):
        with turn_of(player, despite=despite) as (_lock, present):
            assert present == player


def test_a_new_bar_stops_what_a_pause_allows_but_not_giving_up(declare, player, player_api):
    def dead(lock, player, despite):
        raise NO

    declare(System(receivers=(turn_checked.calls(dead),)))
    with pytest.raises(Refusal), turn_of(player, despite=playing.STANDSTILL):
        pytest.fail("The gate was open.")
    ok(player_api.post("rooms/leave"))


@pytest.mark.parametrize("end", [players.revoke_access, players.reissue_access])
def test_a_link_that_ends_while_a_request_waits_for_the_lock(
    monkeypatch, game, no_hold, player, player_api, end
):
    artifact = make_artifact(game)
    end(player=player)
    with pytest.raises(AccessEnded):
        pick_up(player, artifact)
    monkeypatch.setattr(player_sessions, "player_by_token", lambda token: player)
    started = player_api.post("artifacts/extract/start", markerId=artifact.marker_id, **fix_at(HERE))
    assert (started.status_code, Artifact.objects.get().claimed_by) == (401, None)
