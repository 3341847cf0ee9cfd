import pytest

from game.audit import audit
from tests.hazards.life_rig import die, is_alive, place, state_of
from tests.hazards.life_rig import walk as walk
from tests.hazards.trail_cases import fixes_of
from tests.support.api import ok

THROUGH, INTO = [(0, 240, 160)], [(0, 120, 80), (120, 120, 130), (120, 240, 80)]


@pytest.fixture(autouse=True)
def _audited(clock, game, player):
    yield
    assert audit(game.pk) == []


def aged(legs, began):
    return [fix | {"ageSeconds": began - second} for second, fix in fixes_of(legs)]


def send(api, fixes, start=0, end=None):
    more = {"nextAgeSeconds": fixes[end]["ageSeconds"]} if end is not None else {}
    ok(api.post("trail", fixes=fixes[start:end], **more))


@pytest.mark.parametrize(("legs", "returns"), [(THROUGH, False), (INTO, True)])
@pytest.mark.parametrize("cut", [30, 41, 46, 70])
def test_a_cut_changes_nothing_though_timers_and_live_fixes_come_between(
    clock, gm_api, player_api, walk, legs, returns, cut
):
    place(gm_api, "base", waitSeconds=120)
    die(player_api)
    clock.shift(seconds=600)
    send(player_api, aged(legs, 590), end=cut)
    clock.tick(seconds=12)
    walk(player_api, 400, 400, 400, 400)
    assert not is_alive(player_api)
    send(player_api, aged(legs, 610), start=cut - 4)
    assert is_alive(player_api) == returns


def test_a_hit_or_a_sign_between_two_parts_starts_no_wait_that_the_rest_denies(clock, gm_api, player_api):
    sign = place(gm_api, "base", waitSeconds=120)["signCode"]
    clock.shift(seconds=600)
    fixes = aged(THROUGH, 590)
    send(player_api, fixes, end=41)
    die(player_api, ageSeconds=509.5)
    ok(player_api.post("signs/scan", code=sign, ageSeconds=509))
    assert not is_alive(player_api)
    send(player_api, fixes, start=37)
    assert not is_alive(player_api)


def test_a_dark_screen_between_two_parts_counts_as_waiting(clock, gm_api, player_api):
    place(gm_api, "base", waitSeconds=120)
    die(player_api)
    clock.shift(seconds=600)
    send(player_api, aged([(60, 120, 40), (None, None, 200), (120, 120, 4)], 590), end=21)
    assert is_alive(player_api)


def test_if_the_rest_never_comes_it_is_enough_to_be_seen_at_the_base(clock, gm_api, player_api, walk):
    place(gm_api, "base", waitSeconds=120)
    die(player_api)
    clock.shift(seconds=600)
    send(player_api, aged(THROUGH, 590), end=41)
    clock.tick(seconds=300)
    assert not is_alive(player_api)
    walk(player_api, 120, 120)
    clock.tick(seconds=10)
    assert is_alive(player_api)


def test_a_late_hit_is_not_dated_into_a_stay_that_began_after_it(clock, gm_api, player_api, walk):
    place(gm_api, "base", waitSeconds=120)
    clock.shift(seconds=600)
    walk(player_api, 120, 120)
    die(player_api, ageSeconds=500)
    assert not is_alive(player_api)
    clock.tick(seconds=120)
    assert is_alive(player_api)


def test_a_repeat_that_travels_slower_gives_no_more_dose(clock, gm_api, player_api):
    place(gm_api, "anomaly", dosePerMinute=60)
    clock.shift(seconds=100)
    for _twice in range(2):
        ok(player_api.post("trail", fixes=aged([(120, 120, 20)], 30), phoneTime=5000))
        assert state_of(player_api)["dose"] == 20
        clock.shift(seconds=15)
    ok(player_api.post("trail", fixes=aged([(120, 120, 20)], 30), phoneTime=35_000))
    assert state_of(player_api)["dose"] == 40
