from random import Random

import pytest
from django.test import Client

from spawns import rules
from spawns.actions import placing
from tests.support.api import ok, refusal
from tests.support.clock import after
from tests.support.factories import give, make_type, north
from tests.support.npcs import live_count, make_point, make_template, reread, strike

pytestmark = pytest.mark.usefixtures("clock")


def test_blows_wear_it_down_with_a_cooldown_between(game, player_api, clock):
    point = make_point(game, template=make_template(game, hit_points=15))
    assert ok(strike(player_api, point))["hitPoints"] == 5
    assert refusal(strike(player_api, point)) == "COOLDOWN"
    clock.shift(seconds=2)
    assert ok(strike(player_api, point))["killed"]


def test_a_death_pays_and_starts_the_timer(game, gm_api, player_api, clock, caplog):
    template = make_template(game, loot=make_type(game, "Tail"))
    objective = {"kind": "kill", "targetId": str(template.pk), "count": 1}
    quest = ok(gm_api.post("quests", title="Cull", objectives=[objective], rewardXp=100))
    ok(player_api.post(f"quests/{quest['id']}/accept"))
    point = make_point(game, template=template)
    ok(strike(player_api, point))

    assert (player_api.me()["player"]["xp"], player_api.bag()) == (107, {1: "Tail"})
    dead = reread(point)
    assert (dead.state, dead.current_npc_id, dead.next_spawn_at) == (
        "WaitingToSpawn",
        None,
        after(seconds=120),
    )
    clock.tick(seconds=119)
    assert live_count() == 0
    clock.tick(seconds=1)
    assert reread(point).current_npc_id not in (None, point.current_npc_id)
    for line in ("[COMBAT] NPC slain", "[SPAWN] Scheduled respawn in 120.0 s", "[SPAWN] Spawned NPC"):
        assert f"{line} npc={point.current_npc_id} point={point.pk}" in caplog.text


def test_a_full_bag_loses_the_loot_but_not_the_kill(game, gm_api, player, player_api):
    gm_api.configure(inventorySlots=1)
    give(player)
    point = make_point(game, template=make_template(game, loot=make_type(game, "Tail")))
    assert ok(strike(player_api, point))["lootLost"]
    assert (player_api.me()["player"]["xp"], player_api.bag()) == (7, {1: "Bolt"})


def test_a_late_blow_leaves_the_timer_and_the_successor_alone(game, player_api, rival_api, clock):
    point = make_point(game, respawn_jitter_seconds=30)
    ok(strike(player_api, point))
    deadline = reread(point).next_spawn_at
    assert refusal(strike(rival_api, point)) == "NOT_AVAILABLE"
    assert reread(point).next_spawn_at == deadline
    clock.tick(seconds=150)
    assert refusal(strike(rival_api, point)) == "NOT_AVAILABLE"
    assert (reread(point).live_npc().hit_points, rival_api.me()["player"]["xp"]) == (10, 0)


def test_sight_reach_and_other_games(game, other_game, player_api, new_player_api):
    point = make_point(game)
    assert player_api.locate(north(201))["markers"] == []
    assert [marker["hitPoints"] for marker in player_api.locate(north(199))["markers"]] == [10]
    assert refusal(strike(player_api, point, north(16))) == "TOO_FAR"
    assert refusal(strike(new_player_api(game=other_game), point)) == "NOT_AVAILABLE"


def test_jitter_covers_both_signs_and_never_goes_under_a_second():
    rng = Random(1)
    delays = [rules.respawn_delay(120, 30, rng) for _ in range(200)]
    assert 90 <= min(delays) < 95 < 145 < max(delays) <= 150
    assert min(rules.respawn_delay(5, 600, rng) for _ in range(200)) == 1


def test_an_actors_code_works_once_and_changes_with_each_life(game, player_api, rival_api, clock):
    point = make_point(game, played_by_actor=True)
    life = f"{point.actor_path}life"
    code = Client().get(life).json()["code"]
    assert refusal(strike(player_api, point)) == "NOT_AVAILABLE"
    assert code not in str(player_api.me())
    assert ok(player_api.post("npcs/kill-code", code=f" {code.lower()} "))["xp"] == 7
    assert Client().get(life).json()["secondsLeft"] == 120
    clock.tick(seconds=120)
    assert Client().get(life).json()["code"] not in (None, code)
    assert refusal(rival_api.post("npcs/kill-code", code=code)) == "WRONG_CODE"
    placing.reissue_actor_link(point=point)
    assert Client().get(life).status_code == 404


def test_guessing_is_limited(game, player_api, clock):
    make_point(game)
    code = make_point(game, played_by_actor=True).live_npc().code
    for guess in ("", "A", "B", "C", "D"):
        assert refusal(player_api.post("npcs/kill-code", code=guess)) == "WRONG_CODE"
    blocked = player_api.post("npcs/kill-code", code=code)
    assert (blocked.status_code, blocked["Retry-After"]) == (429, "60")
    clock.shift(seconds=60)
    assert ok(player_api.post("npcs/kill-code", code=code))["killed"]
