"""A rule that is changed once changes both the game and its rehearsal."""

from datetime import timedelta

import pytest

from artifacts import rules as artifact_rules
from artifacts.actions import lifecycle as artifact_lifecycle
from artifacts.actions.defining_pools import save_pool
from artifacts.actions.emissions import plan_emission
from artifacts.models import Artifact, Pool, State
from collectibles import rules as collectible_rules
from collectibles.actions import lifecycle as collectible_lifecycle
from game.rehearsal.report import rehearse
from spawns import rules as npc_rules
from tests.support.api import ok
from tests.support.clock import after
from tests.support.factories import make_artifact
from tests.support.npcs import make_point, make_template, reread, strike
from tests.support.rooms import make_collectible, make_rule
from world.engine.lock import locked

pytestmark = pytest.mark.usefixtures("clock")


def taken(game):
    return sum(rehearse(game, players=3, hours=4, seed=1)["takenByHour"])


def test_what_a_pickup_leads_to(game, monkeypatch):
    artifact = make_artifact(game)
    assert taken(game) == 1
    monkeypatch.setattr(
        artifact_rules, "after_pickup", lambda now, **_: (State.RESPAWNING, now + timedelta(hours=1))
    )
    assert taken(game) == 4
    with locked(game.pk) as lock:
        artifact_lifecycle.picked_up(lock, artifact)
    assert reread(artifact).next_respawn_at == after(hours=1)


def test_what_time_does_to_an_artifact(game, clock, monkeypatch):
    artifact = make_artifact(game, starts_at=after(hours=1))
    assert taken(game) == 1
    monkeypatch.setattr(artifact_rules, "after_time", lambda state, **_: State.EXPIRED)
    assert taken(game) == 0
    clock.tick(hours=1)
    assert reread(artifact).state == State.EXPIRED


def test_what_an_emission_moves(game, clock, monkeypatch):
    artifact = make_artifact(game, respawn_enabled=True, respawn_delay_minutes=1440)
    plan_emission(game=game, at=after(hours=2), warning_seconds=0)
    assert taken(game) == 2
    monkeypatch.setattr(artifact_rules, "after_emission", lambda state, **_: None)
    assert taken(game) == 1
    clock.tick(hours=2)
    assert game.events.filter(kind="emission.struck").exists()
    assert reread(artifact).marker_id == artifact.marker_id


def test_what_a_pool_draws(game, monkeypatch):
    pool = save_pool(pool=Pool(game=game), name="Few", max_live=2)
    make_artifact(game, pool=pool)
    assert taken(game) == 1
    monkeypatch.setattr(artifact_rules, "draw_from_pool", lambda *_, **__: [])
    assert taken(game) == 0
    make_artifact(game, pool=pool)
    assert Artifact.objects.filter(state=State.POOLED).count() == 1


def test_what_a_blow_and_a_death_lead_to(game, new_player_api, monkeypatch):
    point = make_point(game, template=make_template(game, hit_points=1_000_000))
    assert taken(game) == 0
    monkeypatch.setattr(npc_rules, "after_blow", lambda *_: 0)
    monkeypatch.setattr(npc_rules, "wait_after_death", lambda *_: 3600)
    assert taken(game) == 4
    ok(strike(new_player_api("Strelok"), point))
    assert reread(point).next_spawn_at == after(hours=1)


def test_what_a_take_leads_to(game, monkeypatch):
    spawn = make_collectible(game, respawn=30)
    assert taken(game) == 8
    monkeypatch.setattr(collectible_rules, "wait_after_take", lambda *_: timedelta(hours=1))
    assert taken(game) == 4
    with locked(game.pk) as lock:
        collectible_lifecycle.taken(lock, spawn)
    assert (reread(spawn).available, reread(spawn).respawn_at) == (False, after(hours=1))


def test_what_an_hour_window_does(game, clock, monkeypatch):
    spawn = make_collectible(game, respawn=600, start_hour=11, end_hour=12)
    assert taken(game) == 1
    monkeypatch.setattr(collectible_rules, "after_time", lambda *_, **__: collectible_rules.Change.NONE)
    assert taken(game) == 0
    clock.tick(hours=1)
    assert not reread(spawn).available


def test_when_a_collectible_evolves(game, clock, monkeypatch):
    monkeypatch.setattr(collectible_rules, "wait_to_evolve", lambda *_: timedelta(seconds=5))
    make_rule(game, 20, 21, minutes=30)
    spawn = make_collectible(game, item=20, respawn=600)
    supply = rehearse(game, players=1, hours=1, seed=1)["supply"]
    assert {row["name"]: row["taken"] for row in supply} == {"Thing 20": 0, "Thing 21": 1}
    clock.tick(seconds=5)
    assert reread(spawn).item.name == "Thing 21"
