"""A change to very many artifacts comes to the same as one to a few."""

from datetime import timedelta

import pytest

from artifacts.actions import bulk_changes, emissions, placing
from artifacts.models import Artifact, State
from game.audit import audit
from tests.support.areas import make_area
from tests.support.clock import after
from tests.support.factories import make_artifact, make_game, make_player, north, pick_up
from world.engine.refusals import Refusal
from world.games.actions import games
from world.phases.actions import phases

COLUMNS = ("state", "starts_at", "expires_at", "spawned_at", "timer_at", "calendar_at", "due_at", "backlog")
CHANGES = {
    "emission": lambda game, _phase: emissions.plan_emission(game=game, warning_seconds=0),
    "phase": lambda _game, phase: phases.end_phase(phase=phase),
    "later end": lambda game, _phase: games.update_game(game=game, ends_at=after(hours=9)),
    "both at once": lambda *both: [CHANGES[name](*both) for name in ("emission", "later end")],
    "no end": lambda game, _phase: games.update_game(game=game, ends_at=None),
    "later start": lambda game, _phase: games.update_game(game=game, starts_at=after(hours=2)),
    "earlier start": lambda game, _phase: games.update_game(game=game, starts_at=after(hours=-1)),
}


def field(slug, starts_at):
    game = make_game(slug, hold_seconds=0, starts_at=starts_at, ends_at=after(hours=5))
    phase = phases.start_phase(phase=phases.create_phase(game=game, name="Day"))
    make_artifact(game, name="plain", phase=phase)
    make_artifact(game, name="brief", phase=phase, duration=timedelta(hours=1))
    taken = make_artifact(game, name="taken", phase=phase, respawn_enabled=True)
    if not starts_at:
        pick_up(make_player(game), taken)
    return game, phase


@pytest.mark.parametrize("starts_at", [None, after(hours=1)], ids=["running", "planned"])
@pytest.mark.slow
def test_after_the_sweep_many_are_as_few_would_be(db, clock, monkeypatch, starts_at):
    for number, (name, change) in enumerate(CHANGES.items()):
        outcomes = []
        for few in (100, 0):
            monkeypatch.setattr(bulk_changes, "FEW", few)
            game, phase = field(f"game-{number}-{few}", starts_at)
            change(game, phase)
            assert audit(game.pk) == []
            clock.tick()
            outcomes.append(list(Artifact.objects.filter(game=game).order_by("name").values_list(*COLUMNS)))
        assert outcomes[0] == outcomes[1], name


def test_before_the_sweep_nobody_takes_what_an_emission_has_struck(game, player, no_hold, clock, monkeypatch):
    monkeypatch.setattr(bulk_changes, "FEW", 0)
    touched, edited = make_artifact(game), make_artifact(game)
    emissions.plan_emission(game=game, warning_seconds=0)
    assert game.events.get(kind="emission.struck").data["count"] == 2
    with pytest.raises(Refusal):
        pick_up(player, touched)
    placing.edit_artifact(artifact=edited, name="Mill")
    clock.tick()
    assert game.events.filter(kind="artifact.scattered").count() == 2


def test_a_later_end_does_not_do_the_sweeps_work(game, clock, monkeypatch):
    monkeypatch.setattr(bulk_changes, "FEW", 0)
    artifact, end = make_artifact(game), after(hours=9)
    emissions.plan_emission(game=game, warning_seconds=0)
    games.update_game(game=game, ends_at=end)
    assert not game.events.filter(kind="artifact.scattered").exists()
    clock.tick()
    assert game.events.filter(kind="artifact.scattered").count() == 1
    artifact.refresh_from_db()
    assert artifact.expires_at == artifact.due_at == end


def test_new_ground_moves_only_those_on_it(game, clock, monkeypatch):
    monkeypatch.setattr(bulk_changes, "FEW", 1)
    games.update_game(game=game, starts_at=after(hours=1))
    barred, free = (make_artifact(game, north(meters), respawn_radius_meters=50) for meters in (0, 90))
    make_area(game, "no-go", -5, -5, 5, 5)
    assert barred.state == State.SCHEDULED
    assert [Artifact.objects.get(pk=one.pk).place == one.place for one in (barred, free)] == [False, True]
