"""What befalls a crowd is noted at once and written later. Nobody may notice, but by the delay."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.hazards.life_rig import audited as audited
from tests.hazards.life_rig import die, is_alive, place
from tests.hazards.life_rig import walk as walk
from tests.support.api import ok, refusal
from world.engine import timers
from world.lives import tasks
from world.lives.actions import backlog
from world.lives.models import Life
from world.tracking import positions


@pytest.fixture(autouse=True)
def crowded(monkeypatch):
    monkeypatch.setattr(backlog, "AT_ONCE", 1)
    # Or a request might sweep.
    monkeypatch.setattr(timers, "claim_player_sweep", lambda game_id: False)


@pytest.fixture
def strike(gm_api, player_api, rival_api, walk):
    def strike():
        walk(player_api, 0, 0), walk(rival_api, 0, 0)
        ok(gm_api.post("emissions", deadly=True, warningSeconds=0))
        return timezone.now()

    return strike


def count(game, kind):
    return game.events.filter(kind=kind).count()


def test_fates_and_times_are_those_of_the_strike(clock, game, gm_api, player_api, rival_api, strike, walk):
    place(gm_api, "shelter")
    struck_at = strike()
    assert count(game, "life.died") == 0
    # One gets to the shelter, and then the server is down for a while.
    walk(player_api, 120, 120, 120)
    positions.forget([player_api.player.pk, rival_api.player.pk])
    clock.tick(seconds=40)
    returns_at = struck_at + timedelta(seconds=game.return_seconds)
    assert (
        list(Life.objects.values_list("died_at", "cause", "timer_at"))
        == [(struck_at, "emission", returns_at)] * 2
    )
    assert count(game, "life.died") == 2


def test_the_struck_cannot_act_before_their_death_is_written(
    clock, game, gm_api, player_api, rival_api, strike
):
    strike()
    assert refusal(player_api.start(gm_api.spawn())) == "DEAD"
    assert (is_alive(player_api), count(game, "life.died")) == (False, 1)
    ok(rival_api.post("sos"))
    clock.tick(seconds=1)
    assert count(game, "life.died") == 2


def test_nobody_takes_what_the_struck_had_offered(gm_api, player_api, new_player_api, strike):
    ok(gm_api.post(f"players/{player_api.player.pk}/money", amount=5))
    code = ok(player_api.post("handovers", money=5))["code"]
    strike()
    assert refusal(new_player_api("Ghost").post("handovers/accept", code=code)) == "NOT_AVAILABLE"


def test_a_pause_holds_up_their_return_but_not_their_death(clock, game, gm_api, player_api, strike):
    struck_at = strike()
    ok(gm_api.post("game/pause"))
    clock.tick(seconds=100)
    assert not is_alive(player_api)
    ok(gm_api.post("game/resume"))
    assert {life.timer_at for life in Life.objects.all()} == {
        struck_at + timedelta(seconds=game.return_seconds + 100)
    }


def test_deaths_are_written_after_the_end(game, gm_api, strike):
    strike()
    ok(gm_api.post("game/end"))
    tasks.finish_ended_games.run()
    assert count(game, "life.died") == 2


def test_a_second_strike_kills_nobody_twice(clock, game, strike):
    strike(), strike()
    clock.tick(seconds=1)
    assert [life.deaths for life in Life.objects.all()] == [1, 1]


def test_whoever_was_due_back_is_struck_again(clock, game, player_api, strike):
    die(player_api)
    clock.shift(seconds=game.return_seconds)
    strike()
    clock.tick(seconds=1)
    assert (count(game, "life.returned"), count(game, "life.died"), is_alive(player_api)) == (1, 3, False)


def test_the_list_of_the_spared_is_right_at_once(clock, game, gm_api, player_api, rival_api):
    player_api.me(), rival_api.me()
    ok(gm_api.post("emissions", deadly=True, warningSeconds=0))
    assert ok(gm_api.get("spared"))["count"] == 2
    clock.tick(seconds=1)
    ok(gm_api.post("spared/clear"))
    assert ok(gm_api.get("spared"))["count"] == 0
    clock.tick(seconds=1)
    assert (count(game, "life.spared"), count(game, "life.unlisted")) == (2, 2)


def test_a_new_wait_reaches_all_the_dead(clock, game, gm_api, strike):
    struck_at = strike()
    clock.tick(seconds=1)
    ok(gm_api.patch("game", returnSeconds=999))
    clock.tick(seconds=1)
    assert {life.timer_at for life in Life.objects.all()} == {struck_at + timedelta(seconds=999)}
    assert count(game, "life.wait_changed") == 2
