"""What is another team's, or outside its phase, is answered as something that never was."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from game.audit import audit
from tests.support.api import PlayerApi, fix_at, invalid_fields, ok
from tests.support.factories import HERE, make_artifact, make_player, north
from tests.support.npcs import make_point, make_template
from world.engine import systems
from world.engine.timers import sweep_game
from world.phases.actions import phases
from world.teams import actions as teams

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture(autouse=True)
def _sound(game, gm_api):
    gm_api.configure(offlinePickups=True, holdSeconds=0)
    yield
    assert not audit(game.pk)


@pytest.fixture
def red(game):
    return teams.create_team(game=game, name="Red")


@pytest.fixture
def red_api(game, red):
    player = make_player(game, "Rita")
    teams.change_team(player=player, team=red)
    return PlayerApi(player)


@pytest.fixture
def night(game):
    return phases.start_phase(phase=phases.create_phase(game=game, name="Night"))


class Field:
    """One of each thing, with the same teams and phase."""

    def __init__(self, gm_api, **audience):
        game = gm_api.game
        self.artifact = gm_api.spawn(**audience)
        point = {"templateId": str(make_template(game).pk), **HERE._asdict(), **audience}
        self.npc = ok(gm_api.post("spawn-points", **point))
        self.actor = ok(gm_api.post("spawn-points", playedByActor=True, **point))
        self.kill_code = make_template(game).points.get(pk=self.actor["id"]).live_npc().code
        (self.tag,) = ok(gm_api.post("tags", xp=5, **audience))["items"]

    def requests(self, place=HERE):
        marker, fix = {"markerId": self.artifact["markerId"]}, fix_at(place)
        return [
            ("artifacts/report", marker),
            ("artifacts/extract/cancel", marker),
            ("artifacts/extract/start", marker | fix),
            ("artifacts/extract/complete", marker | fix),
            ("npcs/attack", {"markerId": self.npc["markerId"], **fix}),
            ("npcs/kill-code", {"code": self.kill_code}),
            ("tags/claim", {"code": self.tag["code"]}),
        ]

    def late_requests(self, age):
        return [
            (
                "artifacts/extract/late",
                {"markerId": self.artifact["markerId"], **fix_at(HERE), "ageSeconds": age},
            ),
            ("npcs/kill-code", {"code": self.kill_code, "ageSeconds": age}),
            ("tags/claim", {"code": self.tag["code"], "ageSeconds": age}),
        ]


def assert_unknown(api, requests, clock):
    for path, body in requests:
        unknown = body | ({"markerId": str(uuid4())} if "markerId" in body else {"code": "222222"})
        real, made_up = api.post(path, **body), api.post(path, **unknown)
        assert (real.status_code, real.content) == (made_up.status_code, made_up.content), path
    # Past the limit on wrong guesses.
    clock.shift(minutes=2)


def things(game):
    return [thing for system in systems.declared() for thing in system.things(game.pk, None)]


def test_another_teams_things_are_unknown_before_during_and_after_its_win(
    game, gm_api, player_api, red, red_api, clock
):
    field = Field(gm_api, teamIds=[str(red.pk)])
    assert field.artifact["teamIds"] == field.npc["teamIds"] == field.tag["teamIds"] == [str(red.pk)]
    assert [thing.teams for thing in things(game)] == [{str(red.pk)}] * 3
    every = [*field.requests(), *field.late_requests(1)]
    assert_unknown(player_api, field.requests(north(900)), clock)
    ok(red_api.start(field.artifact))
    assert_unknown(player_api, every, clock)

    for path, body in field.requests():
        ok(red_api.post(path, **body))
    assert_unknown(player_api, every, clock)
    ok(gm_api.delete(f"artifacts/{field.artifact['id']}"))
    assert_unknown(player_api, every, clock)


def test_things_are_unknown_once_their_phase_has_ended(game, gm_api, player_api, night, clock):
    field = Field(gm_api, phaseId=str(night.pk))
    assert field.artifact["phaseId"] == field.npc["phaseId"] == field.tag["phaseId"] == str(night.pk)
    ok(player_api.start(field.artifact))
    phases.end_phase(phase=night)
    clock.shift(seconds=10)
    assert not things(game)
    assert_unknown(player_api, [*field.requests(), *field.late_requests(5)], clock)


def test_a_late_tick_does_not_keep_a_phase_open(game, gm_api, player_api, night, clock):
    phases.update_phase(phase=night, ends_at=timezone.now() + timedelta(minutes=1))
    field = Field(gm_api, phaseId=str(night.pk))
    clock.shift(minutes=1)
    assert_unknown(player_api, field.requests()[2:], clock)


def test_what_happened_while_the_phase_ran_counts_later(gm_api, player_api, night, clock):
    field = Field(gm_api, phaseId=str(night.pk))
    clock.shift(minutes=5)
    phases.end_phase(phase=night)
    clock.shift(minutes=5)
    for path, body in field.late_requests(360):
        ok(player_api.post(path, **body))
    assert player_api.me()["player"]["xp"] == 12
    assert len(player_api.bag()) == 1


@pytest.mark.parametrize("change", ["sides", "teams"])
def test_a_hold_ends_when_it_is_no_longer_for_its_holder(game, gm_api, red, red_api, change):
    artifact = gm_api.spawn(teamIds=[str(red.pk)])
    ok(red_api.start(artifact))
    if change == "sides":
        teams.change_team(player=red_api.player, team=None)
    else:
        gm_api.edit(artifact, teamIds=[str(teams.create_team(game=game, name="Blue").pk)])
    assert gm_api.state(artifact) == "hidden"


def test_an_artifact_outside_its_phase_takes_no_turn_in_its_pool(gm_api, night):
    pool = ok(gm_api.post("pools", name="One", maxLive=1))
    first, second = gm_api.spawn(poolId=pool["id"], phaseId=str(night.pk)), gm_api.spawn(poolId=pool["id"])
    assert (gm_api.state(first), gm_api.state(second)) == ("hidden", "pooled")
    phases.end_phase(phase=night)
    assert (gm_api.state(first), gm_api.state(second)) == ("dormant", "hidden")
    assert gm_api.post(f"artifacts/{first['id']}/respawn").status_code == 422
    phases.start_phase(phase=night)
    assert (gm_api.state(first), gm_api.state(second)) == ("pooled", "hidden")


def test_a_respawn_timer_runs_on_outside_the_phase(gm_api, player_api, night, clock):
    artifact = gm_api.spawn(phaseId=str(night.pk), respawnEnabled=True, respawnDelayMinutes=30)
    player_api.pick_up(artifact)
    due = gm_api.reread(artifact)["nextRespawnAt"]
    phases.end_phase(phase=night)
    clock.shift(minutes=10)
    phases.start_phase(phase=night)
    assert gm_api.reread(artifact)["nextRespawnAt"] == due
    phases.end_phase(phase=night)
    clock.shift(minutes=30)
    phases.start_phase(phase=night)
    assert gm_api.state(artifact) == "hidden"


def test_a_duration_counts_from_the_start_of_its_phase(game, gm_api, clock):
    phase = phases.create_phase(game=game, name="Dawn")
    artifact = make_artifact(game, phase=phase, duration=timedelta(hours=1))
    clock.shift(hours=3)
    sweep_game(game.pk)
    phases.start_phase(phase=phase)
    artifact.refresh_from_db()
    assert (artifact.state, artifact.expires_at) == ("hidden", timezone.now() + timedelta(hours=1))


def test_an_emission_leaves_a_dormant_artifact_alone(game, gm_api, night):
    artifact = gm_api.spawn(phaseId=str(night.pk))
    phases.end_phase(phase=night)
    ok(gm_api.post("emissions", warningSeconds=0))
    assert gm_api.state(artifact) == "dormant"
    assert gm_api.edit(artifact, phaseId=None)["state"] == "hidden"


def test_an_actor_has_no_code_outside_the_phase(game, client):
    phase = phases.create_phase(game=game, name="Dawn")
    path = make_point(game, played_by_actor=True, phase=phase).actor_path + "life"
    life = client.get(path).json()
    assert (life["outsidePhase"], life["code"], life["qr"]) == (True, None, None)
    phases.start_phase(phase=phase)
    assert client.get(path).json()["code"]


def test_teams_and_phases_of_another_game_are_refused(gm_api, other_game):
    team, phase = teams.create_team(game=other_game, name="X"), phases.create_phase(game=other_game, name="X")
    point = {"templateId": str(make_template(gm_api.game).pk), **HERE._asdict()}
    for field, value in (("teamIds", [str(team.pk)]), ("phaseId", str(phase.pk))):
        assert invalid_fields(gm_api.try_spawn(**{field: value})) == {field}
        assert invalid_fields(gm_api.post("spawn-points", **point, **{field: value})) == {field}
        assert invalid_fields(gm_api.post("tags", **{field: value})) == {field}
