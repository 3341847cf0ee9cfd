from datetime import timedelta

import pytest

from game.audit import audit
from tests.hazards.life_rig import die, is_alive, new_team
from tests.support.api import PlayerApi, invalid_fields, ok, refusal
from tests.support.clock import iso
from tests.support.factories import HERE, make_player, north
from world.geo.fixes import Fix
from world.scores.actions import note_scores
from world.tracking import crossings, positions

IN, EDGE, OUT = 0, 18, 60


class Match:
    def __init__(self, clock, game, gm_api):
        self.clock, self.gm = clock, gm_api
        self.red, self.blue = (PlayerApi(make_player(game, name)) for name in ("Anna", "Bob"))
        self.teams = {
            name: new_team(gm_api, name, api) for name, api in (("Red", self.red), ("Blue", self.blue))
        }
        made = gm_api.post("control-points", name="Hill", pointsPerMinute=60, **HERE._asdict())
        self.route, self.code = f"control-points/{ok(made)['id']}", ok(made)["signCode"]

    def play(self, seconds, **meters):
        """Each named side reports from so far north, every 2 s."""
        for _step in range(seconds // 2):
            self.clock.tick(seconds=2)
            for side, far in meters.items():
                player = getattr(self, side).player
                positions.report(player.game_id, player.pk, Fix(*north(far), 5), practice=True)
            crossings.follow_fixes()
            positions.save_batch()
            crossings.drop_silent()

    def give_to(self, name):
        ok(self.gm.post(f"{self.route}/owner", teamId=self.teams.get(name)))

    @property
    def point(self):
        return ok(self.gm.get(self.route))

    @property
    def owner(self):
        return {team: name for name, team in self.teams.items()}.get(self.point["ownerTeamId"])

    @property
    def scores(self):
        return {team["name"]: team["score"] for team in ok(self.gm.get("scoreboard"))["teams"]}


@pytest.fixture
def match(clock, game, gm_api, monkeypatch):
    monkeypatch.setattr(positions, "belief_listeners", [crossings.note_fix])
    yield Match(clock, game, gm_api)
    assert audit(game.pk) == []


def told(game, team):
    events = game.events.filter(data__has_key="notice", kind__startswith="control_point.").order_by("number")
    return [event.kind.partition(".")[2] for event in events if team in map(str, event.recipients.teams)]


def test_a_team_captures_and_earns_from_that_second(game, match):
    match.play(6, red=EDGE)
    match.play(28, red=EDGE)
    assert (match.owner, match.point["progressSeconds"]) == (None, 28)
    match.play(12, red=EDGE)
    assert (match.owner, match.scores) == ("Red", {"Red": 10, "Blue": 0})
    (marker,) = match.blue.me()["markers"]
    assert (marker["ownerName"], marker["state"]) == ("Red", "held")
    match.play(50, red=OUT, blue=IN)
    assert match.owner == "Blue"
    assert told(game, match.teams["Red"]) == ["captured", "attacked", "lost"]


def test_an_enemy_stops_the_progress_until_they_are_dead(match):
    match.play(10, red=IN)
    match.play(60, red=IN, blue=IN)
    assert [match.point[name] for name in ("contested", "progressSeconds", "ownerTeamId")] == [True, 10, None]
    die(match.blue)
    match.play(20, red=IN, blue=IN)
    assert match.owner == "Red"


def test_the_wounded_neither_capture_nor_contest_until_they_are_treated(game, gm_api, match):
    gm_api.configure(bleedOutSeconds=600)
    medic = PlayerApi(make_player(game, "Doc"))
    ok(gm_api.patch(f"players/{medic.player.pk}", teamId=match.teams["Blue"]))
    match.play(10, blue=IN)
    code = ok(match.blue.post("life/hit"))["wound"]["code"]
    match.play(40, blue=IN)
    assert (match.owner, match.point["capturingTeamId"]) == (None, None)
    match.play(10, red=IN, blue=IN)
    assert (match.point["contested"], match.point["capturingTeamId"]) == (False, match.teams["Red"])
    ok(medic.post("life/treat", code=code))
    match.play(40, red=IN, blue=IN)
    assert (match.owner, match.point["contested"]) == (None, True)
    match.play(50, red=OUT, blue=IN)
    assert match.owner == "Blue"


def test_leaving_loses_the_progress_but_a_stray_fix_decides_nothing(match):
    match.play(16, red=IN, blue=OUT)
    match.play(2, red=OUT, blue=IN)
    match.play(2, red=IN, blue=OUT)
    assert (match.point["contested"], match.point["progressSeconds"]) == (False, 14)
    match.play(6, red=OUT)
    assert (match.point["capturingTeamId"], match.point["progressSeconds"]) == (None, 0)


def test_a_silent_phone_neither_captures_nor_contests(match):
    ok(match.gm.patch(match.route, captureSeconds=40))
    match.play(6, red=IN)
    match.play(60)
    assert (match.owner, match.point["capturingTeamId"]) == (None, None)
    match.play(6, red=IN, blue=IN)
    match.play(28, red=IN)
    assert match.point["contested"]
    match.play(42, red=IN)
    assert match.owner == "Red"


def test_downtime_captures_nothing_that_nobody_was_heard_for(match):
    ok(match.gm.patch(match.route, captureSeconds=120))
    match.play(6, red=IN)
    match.clock.shift(seconds=600)
    match.play(8, red=IN)
    assert match.owner is None and match.point["progressSeconds"] <= 8


def test_a_pause_holds_the_capture(match):
    match.play(16, red=IN)
    ok(match.gm.post("game/pause"))
    match.play(60, red=IN)
    assert (match.owner, match.red.me()["markers"][0]["progressSeconds"]) == (None, 10)
    ok(match.gm.post("game/resume"))
    match.play(24, red=IN)
    assert match.scores["Red"] == 4


def test_points_are_exact_through_the_start_pauses_fast_forward_downtime_and_the_end(clock, gm_api, match):
    start, end = clock.now + timedelta(seconds=100), clock.now + timedelta(seconds=1000)
    gm_api.configure(startsAt=iso(start), endsAt=iso(end), endAutomatically=True)
    match.give_to("Red")
    clock.tick(seconds=110)
    assert match.scores["Red"] == 10
    ok(gm_api.post("game/pause"))
    clock.tick(seconds=100)
    ok(gm_api.post("game/resume"))
    gm_api.fast_forward(3600)
    assert match.scores["Red"] == 3610
    clock.shift(seconds=5000)
    assert match.scores["Red"] == 4400
    ok(gm_api.post("game/end"))
    lines = ok(gm_api.get(f"teams/{match.teams['Red']}/points"))["items"]
    assert [(line["amount"], line["reason"]) for line in lines] == [(4390, "Hill"), (10, "Hill")]
    assert refusal(gm_api.post(f"{match.route}/owner", teamId=None)) == "GAME_OVER"


def test_parts_of_a_point_add_up_and_an_edit_or_deletion_keeps_what_was_earned(clock, gm_api, match):
    ok(gm_api.patch(match.route, pointsPerMinute=1))
    for name in ("Red", "Blue") * 3:
        match.give_to(name)
        match.give_to(name)
        clock.shift(seconds=20)
    assert match.scores == {"Red": 1, "Blue": 1}
    ok(gm_api.patch(match.route, pointsPerMinute=600))
    clock.shift(seconds=1)
    ok(gm_api.delete(match.route))
    clock.shift(seconds=100)
    assert match.scores == {"Red": 1, "Blue": 11}
    assert not match.red.me()["game"]["hasControlPoints"]


def test_a_phase_brings_it_into_play_and_out_of_it_on_time(clock, gm_api, match):
    times = {
        "startsAt": iso(clock.now + timedelta(seconds=10)),
        "endsAt": iso(clock.now + timedelta(seconds=70)),
    }
    ok(gm_api.patch(match.route, phaseId=ok(gm_api.post("phases", name="Assault", **times))["id"]))
    match.give_to("Red")
    assert match.red.me()["markers"] == []
    assert refusal(match.red.post("control-points/hold", code=match.code)) == "NOT_AVAILABLE"
    clock.tick(seconds=500)
    assert (match.owner, match.scores["Red"]) == (None, 60)


def test_holding_the_sign_captures_with_no_gps(clock, match):
    def hold(times):
        for _time in range(times):
            ok(match.red.post("control-points/hold", code=match.code.lower()))
            clock.tick(seconds=5)

    hold(4)
    ok(match.red.post("control-points/release"))
    assert match.point["progressSeconds"] == 0
    hold(4)
    clock.tick(seconds=20)
    assert (match.owner, match.point["capturingTeamId"]) == (None, None)
    hold(6)
    assert match.owner == "Red"


def test_who_cannot_hold_the_sign(match, player_api):
    assert refusal(match.red.post("control-points/hold", code="WRONG")) == "WRONG_CODE"
    assert refusal(player_api.post("control-points/hold", code=match.code)) == "NOT_AVAILABLE"
    match.play(2, red=400)
    assert refusal(match.red.post("control-points/hold", code=match.code)) == "TOO_FAR"
    die(match.blue)
    assert refusal(match.blue.post("control-points/hold", code=match.code)) == "DEAD"


def test_it_is_a_base_for_its_owner_unless_an_enemy_is_in_it(match):
    ok(match.gm.patch(match.route, respawn=True, waitSeconds=20, captureSeconds=300))
    match.give_to("Red")
    die(match.red)
    assert [base["name"] for base in match.red.me()["player"]["death"]["bases"]] == ["Hill"]
    match.play(40, red=IN, blue=IN)
    assert not is_alive(match.red)
    match.play(30, red=IN, blue=OUT)
    assert is_alive(match.red)


def test_deleting_the_owning_team_frees_it(match):
    match.give_to("Red")
    match.play(6, blue=IN)
    ok(match.gm.delete(f"teams/{match.teams['Red']}"))
    match.play(40, blue=IN)
    assert match.owner == "Blue"


@pytest.mark.parametrize("bad", [{"radiusMeters": 0}, {"captureSeconds": 0}, {"name": ""}])
def test_bad_values_are_named(match, bad):
    assert invalid_fields(match.gm.patch(match.route, **bad)) == set(bad)


def test_the_scoreboard_has_who_holds_what_and_the_scores_over_time(clock, gm_api, match):
    match.give_to("Red")
    for _minute in range(3):
        clock.shift(seconds=20)
        note_scores()
    match.give_to("Blue")
    clock.shift(seconds=5)
    assert [team.get("holds") for team in ok(gm_api.get("scoreboard"))["teams"]] == [None, ["Hill"]]
    history = {team["name"]: team["scores"] for team in ok(gm_api.get("scoreboard/history"))["teams"]}
    assert history == {"Red": [0, 20, 40, 60, 60], "Blue": [0, 0, 0, 0, 5]}


@pytest.mark.parametrize("what", ["point", "team"])
def test_an_undone_deletion_neither_doubles_nor_takes_back_points(clock, gm_api, match, what):
    match.give_to("Red")
    clock.shift(seconds=100)
    ok(gm_api.delete(match.route if what == "point" else f"teams/{match.teams['Red']}"))
    clock.shift(seconds=500)
    ok(gm_api.post(f"changes/{ok(gm_api.get('changes'))['items'][0]['id']}/undo"))
    clock.tick(seconds=10)
    assert (match.owner, match.scores["Red"]) == ("Red", 110)
