from dataclasses import fields, replace

import pytest
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from artifacts.models import Pickup, Pool
from game import environment
from spawns.system import SPAWNS
from world.engine import schedule, systems
from world.engine.systems import System
from world.lives.signals import player_died


def test_ours_pass_and_so_does_one_that_brings_nothing(declare):
    declare(System())
    call_command("check", fail_level="WARNING")


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (System(subject="x", model=Pool), "`model` must be a subclass of `Timed`"),
        (System(subject="x", model=SPAWNS.model), "`model` and `settle` go together"),
        (System(things=SPAWNS.things), "need a `subject`"),
        (System(subject="npc"), "has the subject 'npc' too"),
        (System(gm_routers=".api.gm_router"), "`gm_routers` must be a tuple of strings"),
        (System(gm_routers=(".api.nothing",)), "`gm_routers`: '.api.nothing' cannot be imported"),
        (System(console=".api.gm_router"), "is not a world.surfaces.console.Console"),
        (System(ticks={".tasks.check_integrity": 0}), "seconds above 0"),
        (System(ticks={".rules.after_blow": 5}), "is not a celery.Task"),
        (System(event_labels=["npc.hit"]), "`event_labels` must be a mapping"),
        (System(attempt_labels={"a long way to say it": "Long"}), "at most 12 characters"),
        (System(receivers=(print,)), r"a tuple of `signal.calls\(function\)`"),
        (System(receivers=(player_died.calls(lambda lock: None),)), r"a function of \(Lock, Player\)"),
        (System(invariants=("spawns.audit",)), "a tuple of functions"),
    ],
)
def test_a_wrong_declaration_fails_the_checks(declare, system, message):
    declare(system)
    with pytest.raises(SystemCheckError, match=message):
        call_command("check", tags=["systems"])


def test_the_declaration_stays_small():
    assert len(fields(System)) <= 30


def test_a_model_with_no_purpose_is_named(monkeypatch):
    monkeypatch.delattr(Pickup, "purpose")
    with pytest.raises(SystemCheckError, match=r"artifacts.Pickup: .* It has no purpose"):
        call_command("check", tags=["systems"], fail_level="WARNING")


def test_beat_runs_what_the_systems_declare():
    for system in systems.declared():
        for name, seconds in schedule.ticks_of(system).items():
            assert settings.CELERY_BEAT_SCHEDULE[name]["schedule"] == seconds == settings.TASK_SCHEDULE[name]


def test_timers_with_no_task_are_given_one(declare):
    forgetful = declare(replace(SPAWNS, subject="other", swept_by=(), ticks={}))
    assert schedule.ticks_of(forgetful) == {"spawns.tasks.sweep_other": 1}
    assert callable(schedule.work_of("spawns.tasks.sweep_other"))


def test_extra_systems_are_listed_loosely_and_must_exist(monkeypatch):
    monkeypatch.setenv("ZONEKEEPER_SYSTEMS", " examples.supply_drops, spawns,")
    assert environment.system_apps(["spawns"]) == ["spawns", "examples.supply_drops"]
    monkeypatch.setenv("ZONEKEEPER_SYSTEMS", "suply_drops")
    with pytest.raises(ImproperlyConfigured, match="'suply_drops', which is no installed package"):
        environment.system_apps([])
