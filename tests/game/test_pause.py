"""Pause against every kind of timer."""

from datetime import timedelta

import pytest

from artifacts.models import Artifact
from tests.support.api import ok, refusal
from tests.support.clock import after, iso
from tests.support.factories import give, make_artifact, make_quest, pick_up
from tests.support.npcs import make_point, make_template, reread, strike
from tests.support.rooms import make_collectible, make_rule, take
from world.engine import health
from world.games.actions.cloning import clone_game

pytestmark = pytest.mark.usefixtures("clock", "no_hold")


def artifact_respawn(game, api):
    artifact = make_artifact(game, respawn_enabled=True, respawn_delay_minutes=1)
    pick_up(api.player, artifact)
    return lambda: reread(artifact).state == "hidden"


def npc_respawn(game, api):
    point = make_point(game, respawn_seconds=60)
    ok(strike(api, point))
    return lambda: reread(point).state == "Alive"


def collectible_respawn(game, api):
    spawn = make_collectible(game, respawn=1)
    ok(api.post("rooms/1/enter")), ok(take(api))
    return lambda: reread(spawn).available


def evolution(game, api):
    make_rule(game, 20, 58, 1)
    spawn = make_collectible(game)
    return lambda: reread(spawn).item.number == 58


def attack_cooldown(game, api):
    point = make_point(game, template=make_template(game, hit_points=100))
    ok(strike(api, point))
    return lambda: strike(api, point).status_code == 200


@pytest.mark.parametrize(
    "start", [artifact_respawn, npc_respawn, collectible_respawn, evolution, attack_cooldown]
)
def test_a_timer_stands_still_and_then_runs_the_rest(game, gm_api, player_api, clock, start):
    gm_api.configure(attackCooldownSeconds=60)
    has_fired = start(game, player_api)
    clock.tick(seconds=20)
    for _twice in range(2):
        ok(gm_api.post("game/pause"))
        clock.tick(hours=1)
    assert not has_fired()
    for _twice in range(2):
        ok(gm_api.post("game/resume"))
    clock.tick(seconds=39)
    assert not has_fired()
    clock.tick(seconds=1)
    assert has_fired()


def test_a_timer_started_in_a_pause_counts_from_the_resume(game, gm_api, clock):
    point = make_point(game)
    ok(gm_api.post("game/pause"))
    clock.tick(minutes=10)
    ok(gm_api.post(f"spawn-points/{point.pk}/kill"))
    clock.tick(minutes=10)
    ok(gm_api.post("game/resume"))
    assert reread(point).next_spawn_at == clock.now + timedelta(seconds=120)


def test_the_calendar_goes_on(game, gm_api, clock):
    starting, ending = gm_api.spawn(startsAt=iso(after(hours=1))), gm_api.spawn(expiresAt=iso(after(hours=1)))
    night = make_collectible(game, start_hour=11, end_hour=12)
    ok(gm_api.post("game/pause"))
    clock.tick(hours=1)
    assert (gm_api.state(starting), gm_api.state(ending), reread(night).available) == (
        "hidden",
        "expired",
        True,
    )


def test_holds_are_released_and_players_refused(game, gm_api, player, player_api):
    artifact, point, quest = gm_api.spawn(), make_point(game), make_quest(game)
    make_collectible(game), give(player), ok(player_api.start(artifact))
    ok(gm_api.post("game/pause"))
    assert (gm_api.state(artifact), player_api.me()["game"]["paused"]) == ("hidden", True)
    answers = [
        player_api.start(artifact),
        player_api.complete(artifact),
        strike(player_api, point),
        take(player_api),
    ]
    answers += [
        player_api.accept(quest),
        player_api.post("artifacts/report", markerId=artifact["markerId"]),
        player_api.post("rooms/1/enter"),
        player_api.post("inventory/1/discard"),
    ]
    assert {refusal(answer) for answer in answers} == {"PAUSED"}


@pytest.mark.parametrize("placed_in_the_pause", [False, True])
def test_a_duration_stands_still(game, gm_api, clock, placed_in_the_pause):
    artifact = None if placed_in_the_pause else make_artifact(game, duration=timedelta(hours=1))
    ok(gm_api.post("game/pause"))
    clock.tick(hours=2)
    artifact = artifact or make_artifact(game, duration=timedelta(hours=1))
    clock.tick(hours=2)
    assert reread(artifact).state == "hidden"
    ok(gm_api.post("game/resume"))
    clock.tick(minutes=59, seconds=59)
    assert reread(artifact).state == "hidden"
    clock.tick(seconds=1)
    assert reread(artifact).state == "expired"
    copy = Artifact.objects.get(game=clone_game(source=game, name="Again", slug="again", starts_at=None))
    assert copy.expires_at - copy.starts_at == timedelta(hours=1)


@pytest.mark.parametrize("when", [{}, {"at": iso(after(minutes=5))}])
def test_an_emission_with_no_warning_waits_for_the_resume(game, gm_api, clock, when):
    ok(gm_api.post("game/pause"))
    ok(gm_api.post("emissions", warningSeconds=0, **when))
    clock.tick(hours=1)
    gm_api.fast_forward(60)
    strikes = game.events.filter(kind="emission.struck")
    assert (strikes.count(), health.most_overdue(game)) == (0, timedelta(0))
    ok(gm_api.post("game/resume"))
    assert strikes.count() == 1
