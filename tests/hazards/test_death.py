from tests.hazards.life_rig import audited as audited
from tests.hazards.life_rig import die, is_alive, new_team, place, state_of
from tests.hazards.life_rig import walk as walk
from tests.support.api import ok, refusal
from tests.support.areas import make_area


def test_the_dead_lose_their_hold_and_keep_the_call_for_help(gm_api, player_api, rival_api):
    artifact = gm_api.spawn()
    ok(player_api.start(artifact))
    die(player_api)
    assert refusal(player_api.start(artifact)) == "DEAD"
    ok(rival_api.start(artifact))
    ok(player_api.post("sos"))
    ok(player_api.get("messages"))
    assert ok(player_api.get("life/qr"))["text"].endswith(state_of(player_api)["lootCode"])


def test_a_timer_brings_them_back_but_not_in_a_pause(clock, gm_api, player_api):
    die(player_api)
    clock.tick(seconds=200)
    ok(gm_api.post("game/pause"))
    clock.tick(seconds=500)
    ok(gm_api.post("game/resume"))
    clock.tick(seconds=99)
    assert not is_alive(player_api)
    clock.tick(seconds=1)
    assert is_alive(player_api)


def test_a_repeated_or_stale_hit_kills_nobody_twice(clock, gm_api, player_api):
    assert die(player_api) == die(player_api)
    clock.tick(seconds=300)
    clock.tick(seconds=10)
    for age in (15, 320):
        die(player_api, ageSeconds=age)
    assert (is_alive(player_api), state_of(player_api)["deaths"]) == (True, 1)
    die(player_api, ageSeconds=5)
    assert not is_alive(player_api)


def test_what_arrives_late_is_judged_by_its_moment(clock, gm_api, player_api):
    first, second = (tag["code"] for tag in ok(gm_api.post("tags", count=2, xp=5))["items"])
    clock.shift(seconds=100)
    die(player_api, ageSeconds=50)
    ok(player_api.post("tags/claim", code=first, ageSeconds=60))
    assert refusal(player_api.post("tags/claim", code=second, ageSeconds=40)) == "DEAD"
    clock.tick(seconds=250)
    assert refusal(player_api.post("tags/claim", code=second, ageSeconds=40)) == "DEAD"
    ok(player_api.post("tags/claim", code=second))


def test_the_wait_at_a_base_starts_anew_after_leaving_it(clock, gm_api, player_api, walk):
    place(gm_api, "base", waitSeconds=60)
    die(player_api)
    clock.tick(seconds=1000)
    walk(player_api, 0, 0, 120, 0)
    assert state_of(player_api)["death"]["returnsAt"] is None
    walk(player_api, 120, 120, 120, 0, 0, 0)
    clock.tick(seconds=100)
    walk(player_api, 120, 120, 0, 120)
    assert state_of(player_api)["death"]["atBase"] == "Bunker"
    gm_api.fast_forward(60)
    assert is_alive(player_api)


def test_poor_signal_at_a_base_traps_nobody(clock, gm_api, player_api, walk):
    place(gm_api, "base", waitSeconds=60)
    die(player_api)
    walk(player_api, 80, accuracy=90)
    clock.tick(seconds=60)
    assert is_alive(player_api)


def test_the_way_back_follows_bases_and_teams(clock, gm_api, player_api):
    die(player_api)
    base = place(gm_api, "base", teamIds=[team := new_team(gm_api, "Duty")])
    assert state_of(player_api)["death"]["returnsAt"]
    ok(gm_api.patch(f"players/{player_api.player.pk}", teamId=team))
    clock.tick(seconds=400)
    assert not is_alive(player_api)
    ok(gm_api.delete(f"hazards/{base['id']}"))
    assert is_alive(player_api)


def test_after_the_last_life_only_a_marshal_helps(clock, gm_api, player_api):
    gm_api.configure(lives=1)
    route = f"players/{player_api.player.pk}"
    ok(gm_api.post(f"{route}/kill"))
    clock.tick(hours=1)
    assert state_of(player_api)["death"]["livesLeft"] == 0
    for _again in range(2):
        assert ok(gm_api.post(f"{route}/revive"))["alive"]
    die(player_api)
    gm_api.configure(lives=3)
    clock.tick(seconds=300)
    assert is_alive(player_api)


def test_the_dead_visit_nothing(clock, game, gm_api, player_api, walk):
    area = make_area(game, "zone", -50, 100, 50, 200)
    objectives = [{"kind": "visit", "targetId": str(area.pk)}]
    quest = ok(gm_api.post("quests", title="Go", rewardXp=5, objectives=objectives))
    ok(player_api.post(f"quests/{quest['id']}/accept"))
    die(player_api)
    walk(player_api, 150, 150, 150, 150)
    assert state_of(player_api)["xp"] == 0
    clock.tick(seconds=300)
    walk(player_api, 150)
    assert state_of(player_api)["xp"] == 5
