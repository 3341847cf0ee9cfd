from datetime import timedelta

import pytest
from django.utils import timezone

from game.audit import audit
from tests.hazards.life_rig import is_alive, place, state_of
from tests.hazards.life_rig import walk as walk
from tests.hazards.trail_cases import CASES, fixes_of, hazards_of
from tests.support.api import invalid_fields, ok, refusal
from tests.support.areas import box
from world.lives.actions.wounding import medic_key_of
from world.lives.rules import receipt_for
from world.models import Game, LastPosition
from world.tracking import positions


@pytest.fixture(autouse=True)
def _audited(clock, game, player):
    yield
    assert audit(game.pk) == []


def trail(api, legs, began, **more):
    """`began` is how many seconds ago."""
    fixes = [fix | {"ageSeconds": began - second} for second, fix in fixes_of(legs)]
    return api.post("trail", fixes=fixes, **more)


def plan_emission(gm_api, seconds):
    at = (timezone.now() + timedelta(seconds=seconds)).isoformat()
    ok(gm_api.post("emissions", deadly=True, warningSeconds=3, at=at))


def let_it_strike(clock, seconds):
    clock.tick(seconds=seconds - 3)
    clock.tick(seconds=3)


def spared(gm_api):
    return {one["playerName"]: (one["reason"], one["answer"]) for one in ok(gm_api.get("spared"))["items"]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_shared_cases(clock, game, gm_api, player_api, rival_api, case):
    Game.objects.filter(pk=game.pk).update(timers_moved_seconds=clock.now.timestamp())
    gm_api.configure(**case.get("settings", {}))
    for hazard in hazards_of(case):
        ok(gm_api.post("hazards", **hazard))
    for number, effects in enumerate(case.get("bag", ())):
        item = ok(gm_api.post("artifact-types", name=f"Suit {number}", **effects))
        ok(gm_api.post(f"players/{player_api.player.pk}/inventory", itemId=item["id"]))
    seconds, strike = fixes_of(case["walk"])[-1][0], case.get("strikeAt", 0)
    if strike:
        plan_emission(gm_api, strike)
        let_it_strike(clock, strike)
    clock.shift(seconds=seconds - strike)
    code = None
    for second, deed in case.get("deeds", ()):
        if deed == "wound":
            code = ok(player_api.get("life/wound-codes"))["codes"][0]["code"]
            ok(player_api.post("life/hit", ageSeconds=seconds - second))
        else:
            receipt = receipt_for(code, medic_key_of(rival_api.player))
            ok(player_api.post("life/treated", code=code, receipt=receipt, ageSeconds=seconds - second))
    for _twice in range(2):
        ok(trail(player_api, case["walk"], seconds))
        state = state_of(player_api)
        assert {name: state[name] for name in case["expect"]} == case["expect"]
    assert not LastPosition.objects.exists()


def test_no_moment_counts_twice_whatever_comes_first(clock, gm_api, player_api, walk):
    place(gm_api, "anomaly", dosePerMinute=60)
    clock.shift(seconds=40)
    walk(player_api, *[120] * 11)
    assert state_of(player_api)["dose"] == 20
    assert ok(trail(player_api, [[120, 120, 40]], 50)) == {"judged": 21, "skipped": {}}
    assert state_of(player_api)["dose"] == 50
    assert ok(trail(player_api, [[120, 120, 20]], 60)) == {"judged": 5, "skipped": {"ALREADY_JUDGED": 6}}
    assert state_of(player_api)["dose"] == 58


def test_a_pause_the_start_and_the_end_hold(clock, gm_api, player_api):
    place(gm_api, "anomaly", dosePerMinute=60)
    gm_api.configure(startsAt=(timezone.now() + timedelta(seconds=10)).isoformat(), lateMinutes=1)
    clock.tick(seconds=21)
    ok(gm_api.post("game/pause"))
    clock.shift(seconds=10)
    waiting = trail(player_api, [[120, 120, 30]], 31)
    assert (refusal(waiting), waiting.json()["error"]["waits"]) == ("PAUSED", True)
    ok(gm_api.post("game/resume"))
    clock.shift(seconds=10)
    ok(gm_api.post("game/end"))
    clock.shift(seconds=9)
    judged = ok(trail(player_api, [[120, 120, 50]], 50))
    assert judged == {"judged": 11, "skipped": {"NOT_STARTED": 5, "PAUSED": 5, "GAME_OVER": 5}}
    assert state_of(player_api)["dose"] == 18
    clock.shift(seconds=60)
    assert refusal(trail(player_api, [[120, 120, 10]], 99)) == "GAME_OVER"


def test_an_anomaly_that_the_phone_never_heard_of_gives_no_dose(clock, gm_api, player_api):
    clock.shift(seconds=10)
    place(gm_api, "anomaly", dosePerMinute=600)
    clock.shift(seconds=30)
    ok(trail(player_api, [[120, 120, 20]], 20, offlineSeconds=35))
    assert state_of(player_api)["dose"] == 0


def test_what_was_done_after_a_return_counts_and_what_was_done_dead_does_not(clock, gm_api, player_api):
    first, second = (tag["code"] for tag in ok(gm_api.post("tags", count=2, xp=5))["items"])
    place(gm_api, "base", waitSeconds=20)
    clock.shift(seconds=500)
    ok(player_api.post("life/die", ageSeconds=400))
    ok(trail(player_api, [[120, 120, 30], [120, 0, 60]], 300))
    assert refusal(player_api.post("tags/claim", code=first, ageSeconds=285)) == "DEAD"
    ok(player_api.post("tags/claim", code=second, ageSeconds=275))


def test_a_live_arrival_at_a_base_outlasts_an_older_trail(clock, gm_api, player_api, walk):
    place(gm_api, "base", waitSeconds=60)
    ok(player_api.post("life/die"))
    clock.shift(seconds=100)
    walk(player_api, 120, 120)
    returns_at = state_of(player_api)["death"]["returnsAt"]
    ok(trail(player_api, [[120, 120, 4], [120, 0, 60]], 100))
    assert state_of(player_api)["death"]["returnsAt"] == returns_at


def test_a_stay_counts_for_a_quest_that_was_accepted_by_then(clock, gm_api, player_api, rival_api):
    area = ok(gm_api.post("areas", kind="quest", name="Mill", geometry=box(-20, 100, 20, 140)))
    objective = {"kind": "visit", "targetId": area["id"], "seconds": 45}
    quest = ok(gm_api.post("quests", title="Watch the mill", rewardXp=7, objectives=[objective]))
    ok(player_api.post(f"quests/{quest['id']}/accept"))
    clock.shift(seconds=300)
    ok(rival_api.post(f"quests/{quest['id']}/accept"))
    ok(trail(player_api, [[120, 120, 30], [120, 0, 60]], 280))
    assert state_of(player_api)["xp"] == 0
    for api in (player_api, rival_api):
        ok(trail(api, [[120, 120, 50], [120, 0, 60]], 150))
    assert (state_of(player_api)["xp"], state_of(rival_api)["xp"]) == (7, 0)


def test_a_trail_has_a_limit(player_api):
    assert invalid_fields(trail(player_api, [[0, 0, 4000]], 4000)) == {"fixes"}
    assert ok(trail(player_api, [[0, 0, 3998]], 4000))["skipped"]


def test_the_spared_are_settled_by_a_trail_a_sign_or_a_gm(clock, game, gm_api, player_api, new_player_api):
    shelter = place(gm_api, "shelter")
    walker, scanner, liar, shy, _absent = map(new_player_api, ("Walker", "Scanner", "Liar", "Shy", "Absent"))
    for api in (player_api, walker, scanner, liar, shy):
        api.me()
    plan_emission(gm_api, 600)
    ok(player_api.post("signs/scan", code=shelter["signCode"].lower()))
    let_it_strike(clock, 600)
    assert set(spared(gm_api)) == {"Walker", "Scanner", "Liar", "Shy"}
    clock.shift(seconds=100)
    ok(trail(walker, [[120, 120, 40]], 120))
    ok(scanner.post("signs/scan", code=shelter["signCode"], ageSeconds=200))
    ok(liar.post("spared/answer", sheltered=False, at=state_of(liar)["spared"]["at"]))
    assert spared(gm_api) == {"Liar": ("unseen", False), "Shy": ("unseen", None)}
    ruling = {"playerIds": [str(api.player.pk) for api in (liar, walker)], "dead": True}
    assert ok(gm_api.post("spared/decide", **ruling)) == {"count": 1}
    ok(gm_api.post("spared/clear"))
    ok(trail(shy, [[0, 0, 40]], 120))
    assert [is_alive(api) for api in (player_api, walker, scanner, liar, shy)] == [
        True,
        True,
        True,
        False,
        True,
    ]
    assert "spared" not in state_of(shy)


def test_an_emission_that_the_phone_never_heard_of_does_not_kill(clock, gm_api, player_api):
    player_api.me()
    clock.shift(seconds=10)
    ok(gm_api.post("emissions", deadly=True, warningSeconds=10))
    clock.tick(seconds=10)
    ok(trail(player_api, [[0, 0, 20]], 20))
    assert spared(gm_api) == {"Strelok": ("unwarned", None)}


@pytest.mark.parametrize(
    ("minutes", "meters", "is_safe"), [(14, [], True), (16, [], False), (14, [0], False)]
)
def test_a_shelters_sign_covers_a_quarter_of_an_hour(
    clock, gm_api, player_api, walk, minutes, meters, is_safe
):
    ok(player_api.post("signs/scan", code=place(gm_api, "shelter")["signCode"]))
    clock.shift(minutes=5)
    walk(player_api, *meters)
    clock.shift(minutes=minutes - 5)
    ok(gm_api.post("emissions", deadly=True, warningSeconds=0))
    assert (is_alive(player_api), not spared(gm_api)) == (True, is_safe)


def test_a_bases_sign_starts_one_wait(clock, gm_api, player_api, walk):
    code = place(gm_api, "base", waitSeconds=60)["signCode"]
    assert ok(player_api.post("signs/scan", code=code))["alive"]
    ok(player_api.post("life/die"))
    clock.tick(seconds=100)
    assert ok(player_api.post("signs/scan", code=code, ageSeconds=10))["returnsAt"]
    walk(player_api, 0)
    clock.tick(seconds=100)
    assert not is_alive(player_api)
    positions.forget([player_api.player.pk])
    assert ok(player_api.post("signs/scan", code=code, ageSeconds=61))["alive"]
    ok(player_api.post("life/die"))
    assert state_of(player_api)["death"]["returnsAt"] is None
    assert refusal(player_api.post("signs/scan", code="AAAA-AAAA")) == "WRONG_CODE"


def test_loot_waits_for_a_death_that_is_reported_later(clock, gm_api, player_api, rival_api):
    gm_api.configure(hitButton=True, returnSeconds=60)
    ok(gm_api.post(f"players/{player_api.player.pk}/inventory", itemId=gm_api.spawn()["typeId"]))
    code = ok(player_api.get("life/qr?ahead=true"))["text"].rpartition("=")[2]
    clock.shift(seconds=200)
    waiting = rival_api.post("life/loot", code=code, ageSeconds=100)
    assert waiting.json()["error"]["waits"]
    assert ok(player_api.post("life/die", ageSeconds=120))["alive"]
    assert refusal(rival_api.post("life/loot", code=code, ageSeconds=10)) == "WRONG_CODE"
    assert ok(rival_api.post("life/loot", code=code, ageSeconds=100))["items"] == ["Moonlight"]
    assert refusal(rival_api.post("life/loot", code=code, ageSeconds=100)) == "NOT_AVAILABLE"


@pytest.mark.parametrize("offline_seconds", [100, 500], ids=["assumed dead", "assumed returned"])
@pytest.mark.parametrize(("per_minute", "dose"), [(60, 50), (600, None)])
def test_an_assumed_bleed_out_loses_no_dose(
    clock, gm_api, player_api, rival_api, offline_seconds, per_minute, dose
):
    gm_api.configure(bleedOutSeconds=60, returnSeconds=120)
    place(gm_api, "anomaly", dosePerMinute=per_minute)
    clock.shift(seconds=10)
    code = ok(player_api.post("life/hit"))["wound"]["code"]
    clock.tick(seconds=offline_seconds)
    ok(trail(player_api, [[120, 120, 30]], offline_seconds))
    receipt = receipt_for(code, medic_key_of(rival_api.player))
    treated = player_api.post("life/treated", code=code, receipt=receipt, ageSeconds=offline_seconds - 40)
    if dose:
        ok(treated)
        ok(trail(player_api, [[120, 120, 20]], offline_seconds - 70))
        assert (state_of(player_api)["dose"], state_of(player_api)["deaths"]) == (dose, 0)
    else:
        assert (refusal(treated), state_of(player_api)["deaths"]) == ("NOT_AVAILABLE", 1)
