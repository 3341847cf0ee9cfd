from datetime import datetime, timedelta

import pytest

from game.audit import audit
from tests.hazards.life_rig import die, is_alive, new_team, place, state_of
from tests.support.api import ok, refusal
from tests.support.factories import give
from world.actions.playing import is_barred
from world.engine.lock import locked
from world.lives.audit import deaths_in
from world.lives.models import PastDeath
from world.lives.rules import receipt_for


@pytest.fixture(autouse=True)
def medic(clock, game, gm_api, player_api, new_player_api):
    gm_api.configure(bleedOutSeconds=60)
    medic = new_player_api("Doc")
    medic.team = new_team(gm_api, "Duty", player_api, medic)
    yield medic
    assert audit(game.pk) == []


def hit(api, **body):
    return ok(api.post("life/hit", **body))["wound"]["code"]


def give_medkit(gm_api, api):
    ok(gm_api.patch(f"items/{give(api.player, 'Medkit').item_id}", treatsWounds=True))


def test_a_hit_wounds_the_team_sees_it_and_a_treatment_ends_it(game, player_api, medic, rival_api):
    code = hit(player_api)
    assert hit(player_api) == code
    wound = state_of(player_api)["wound"]
    assert [(one["name"], one["diesAt"]) for one in state_of(medic)["woundedTeammates"]] == [
        (player_api.player.name, wound["diesAt"])
    ]
    assert "woundedTeammates" not in state_of(rival_api)
    with locked(game.pk) as lock:
        assert is_barred(lock, player_api.player)
    ok(player_api.post("sos", text="Real blood"))
    assert refusal(player_api.post("life/treat", code=code)) == "WOUNDED"
    assert refusal(rival_api.post("life/treat", code=code)) == "NOT_AVAILABLE"
    assert refusal(medic.post("life/treat", code="22222222")) == "WRONG_CODE"
    ok(medic.post("life/treat", code=f"{code[:4]}-{code[4:]}".lower()))
    assert (state_of(player_api)["wound"], state_of(player_api)["deaths"]) == (None, 0)
    assert hit(player_api) != code
    assert refusal(medic.post("life/treat", code=code)) == "NOT_AVAILABLE"


def test_a_pause_stops_the_bleeding(clock, gm_api, player_api, medic):
    code = hit(player_api)
    clock.tick(seconds=30)
    ok(gm_api.post("game/pause"))
    clock.tick(seconds=600)
    ok(gm_api.post("game/resume"))
    clock.tick(seconds=29)
    assert is_alive(player_api)
    clock.tick(seconds=1)
    assert state_of(player_api)["death"]["cause"] == "bleeding"
    assert refusal(medic.post("life/treat", code=code)) == "NOT_AVAILABLE"
    ok(medic.post("life/treat", code=code, ageSeconds=5))
    assert is_alive(player_api)


def test_medkits_medics_and_the_limit(clock, gm_api, player_api, medic, new_player_api):
    gm_api.configure(medicsOnly=True, treatmentsPerLife=1)
    second = new_player_api("Nurse")
    ok(gm_api.patch(f"players/{second.player.pk}", teamId=medic.team, medic=True))
    give_medkit(gm_api, second)
    code = hit(player_api)
    assert refusal(medic.post("life/treat", code=code)) == "NOT_A_MEDIC"
    ok(gm_api.patch(f"players/{medic.player.pk}", medic=True))
    assert refusal(medic.post("life/treat", code=code)) == "NO_MEDKIT"
    give_medkit(gm_api, medic)
    ok(medic.post("life/treat", code=code))
    assert refusal(second.post("life/treat", code=code)) == "NOT_AVAILABLE"
    assert [len(one.me()["inventory"]) for one in (medic, second)] == [0, 1]
    clock.shift(seconds=1)
    assert refusal(second.post("life/treat", code=hit(player_api))) == "NOT_AVAILABLE"
    die(player_api)
    clock.tick(seconds=300)
    ok(second.post("life/treat", code=hit(player_api)))


@pytest.mark.parametrize("first", ["medic", "patient"])
@pytest.mark.parametrize("offline_seconds", [100, 1000], ids=["assumed dead", "assumed back"])
def test_either_outbox_may_come_first(clock, game, gm_api, player_api, medic, first, offline_seconds):
    give_medkit(gm_api, medic), give_medkit(gm_api, medic)
    # An earlier hit did not count, so the PDA is one code ahead.
    shown = ok(player_api.get("life/wound-codes"))["codes"][1]
    clock.tick(seconds=offline_seconds)
    treatment = {"code": shown["code"], "ageSeconds": offline_seconds - 30}
    if first == "medic":
        waiting = medic.post("life/treat", **treatment)
        assert refusal(waiting) == "WOUND_UNREPORTED"
    assert ok(player_api.post("life/hit", number=shown["number"], ageSeconds=offline_seconds))["deaths"] == 1
    ok(medic.post("life/treat", **treatment))
    me = state_of(player_api)
    assert (me["alive"], me["deaths"], me["wound"], me["treatments"]) == (True, 0, None, 1)
    assert (len(medic.me()["inventory"]), deaths_in(game)[player_api.player.pk]) == (1, 0)
    assert refusal(player_api.post("life/loot", code="X", ageSeconds=offline_seconds - 10)) == "WOUNDED"
    assert refusal(player_api.post("life/loot", code="X", ageSeconds=offline_seconds - 70)) == "WRONG_CODE"


def test_a_receipt_lets_the_patient_report_first(clock, gm_api, player_api, medic):
    give_medkit(gm_api, medic), give_medkit(gm_api, medic)
    code, key = hit(player_api), ok(medic.get("life/wound-codes"))["medicKey"]
    clock.tick(seconds=100)
    assert refusal(player_api.post("life/treated", code=code, receipt="22222", ageSeconds=60)) == "WRONG_CODE"
    ok(player_api.post("life/treated", code=code, receipt=receipt_for(code, key), ageSeconds=60))
    again = hit(player_api, ageSeconds=10)
    ok(medic.post("life/treat", code=code, ageSeconds=70))
    assert (state_of(player_api)["wound"]["code"], len(medic.me()["inventory"])) == (again, 1)


def test_a_looter_keeps_what_an_undone_death_gave(clock, player_api, medic, rival_api):
    give(player_api.player)
    code = hit(player_api)
    clock.tick(seconds=70)
    loot_code = state_of(player_api)["lootCode"]
    ok(rival_api.post("life/loot", code=loot_code))
    ok(medic.post("life/treat", code=code, ageSeconds=30))
    assert (is_alive(player_api), len(rival_api.me()["inventory"])) == (True, 1)
    ahead = ok(player_api.get("life/qr?ahead=true"))["text"]
    assert (next_code := die(player_api)) != loot_code and ahead.endswith(next_code)


def test_undoing_an_earlier_death_gives_the_life_back(clock, gm_api, player_api, medic):
    gm_api.configure(lives=2, returnSeconds=10)
    code = hit(player_api)
    clock.tick(seconds=80)
    die(player_api)
    assert state_of(player_api)["death"]["livesLeft"] == 0
    ok(medic.post("life/treat", code=code, ageSeconds=50))
    clock.tick(seconds=10)
    assert (is_alive(player_api), state_of(player_api)["deaths"]) == (True, 1)


def test_giving_up_stands_also_when_it_arrives_late(clock, player_api, medic):
    code = hit(player_api)
    clock.tick(seconds=100)
    die(player_api, ageSeconds=70)
    assert refusal(medic.post("life/treat", code=code, ageSeconds=90)) == "NOT_AVAILABLE"
    clock.tick(seconds=230)
    assert (is_alive(player_api), state_of(player_api)["deaths"]) == (True, 1)


def test_a_marshal_treats_and_without_wounds_a_hit_kills(clock, gm_api, player_api, medic):
    hit(player_api)
    assert ok(gm_api.post(f"players/{player_api.player.pk}/revive"))["wound"] is None
    hit(player_api)
    gm_api.configure(bleedOutSeconds=0)
    assert not is_alive(player_api)
    assert not ok(medic.post("life/hit"))["alive"]


def test_a_wave_stays_together_through_a_pause_and_a_jump(clock, gm_api, player_api, medic):
    sign = place(gm_api, "base", waitSeconds=0, waveSeconds=600)["signCode"]

    def wait(api):
        die(api)
        return datetime.fromisoformat(ok(api.post("signs/scan", code=sign))["returnsAt"])

    clock.shift(seconds=601 - clock.now.timestamp() % 600)
    wait(player_api)
    ok(gm_api.post("game/pause"))
    clock.tick(seconds=77)
    ok(gm_api.post("game/resume"))
    ok(gm_api.post("game/fast-forward", seconds=100))
    first = datetime.fromisoformat(state_of(player_api)["death"]["returnsAt"])
    assert abs((wait(medic) - first).total_seconds()) < 0.01
    clock.tick(seconds=500)
    assert is_alive(player_api) and is_alive(medic)


def test_a_base_is_used_only_so_often_in_a_row(clock, gm_api, player_api):
    near, far = place(gm_api, "base", waitSeconds=0, usesInARow=2), place(gm_api, "base", waitSeconds=0)

    def returns_at(base):
        clock.shift(seconds=1)
        die(player_api)
        return ok(player_api.post("signs/scan", code=base["signCode"]))["alive"]

    assert [returns_at(near) for _ in range(3)] == [True, True, False]
    assert [one["key"] for one in state_of(player_api)["death"]["bases"]] == [far["id"]]
    assert returns_at(far) and returns_at(near)


def test_a_new_hit_counts_although_a_slow_link_dated_the_treatment_after_it(clock, player_api, medic):
    code = hit(player_api)
    clock.shift(seconds=20)
    ok(medic.post("life/treat", code=code, ageSeconds=5))
    assert ok(player_api.post("life/hit", number=1, ageSeconds=6))["wound"] is None
    assert hit(player_api, number=2, ageSeconds=6) != code


def test_a_clock_that_is_put_back_frees_no_dead_player_and_spares_no_living_one(
    clock, gm_api, player_api, medic
):
    code = hit(medic)
    die(player_api)
    clock.shift(hours=-1)
    assert refusal(player_api.post("life/treat", code=code)) == "DEAD"
    assert refusal(medic.post("life/treat", code=code)) == "WOUNDED"
    ok(gm_api.post(f"players/{player_api.player.pk}/revive"))
    clock.shift(hours=-1)
    assert hit(player_api)
    die(player_api)
    assert state_of(player_api)["deaths"] == 2


def test_a_wound_from_before_the_clock_was_put_back_bleeds_out_in_order(clock, gm_api, player_api):
    hit(player_api)
    clock.shift(hours=-1)
    ok(gm_api.post("game/fast-forward", seconds=3700))
    assert not is_alive(player_api)
    ok(gm_api.post(f"players/{player_api.player.pk}/revive"))
    past = PastDeath.objects.filter(player=player_api.player)
    since = past.get().since
    past.update(since=since + timedelta(seconds=1))
    assert "runs backwards" in audit(player_api.player.game_id)[0]
    past.update(since=since)
