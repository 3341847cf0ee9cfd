import json

import pytest
from django.db import OperationalError

from game.api import api
from spawns.models import Npc
from tests.support.admin import Admin
from tests.support.api import GmApi, PlayerApi, fix_at, invalid_fields, ok, refusal
from tests.support.factories import HERE, give, history, north
from tests.support.npcs import make_point, strike
from tests.support.rooms import make_collectible, take
from world import tasks
from world.engine import idempotency, lock, timers
from world.messages.models import Message
from world.models import Attempt, Player, Receipt, WrongGuess
from world.tracking import positions


def twice(game, send):
    first = send()
    before = history(game), Attempt.objects.count()
    second = send()
    assert (second.status_code, second.content) == (first.status_code, first.content)
    assert (second["Content-Type"], second["Idempotent-Replayed"]) == (first["Content-Type"], "true")
    assert (history(game), Attempt.objects.count()) == before
    return second


def test_the_winner_of_a_take_a_blow_and_a_code_hears_so_again(game, player_api):
    make_collectible(game)
    ok(player_api.post("rooms/1/enter"))
    assert ok(twice(game, lambda: take(player_api.keyed("take"))))["slot"] == 1
    point, acted = make_point(game), make_point(game, played_by_actor=True)
    assert ok(twice(game, lambda: strike(player_api.keyed("blow"), point)))["killed"]
    code = Npc.objects.get(point=acted).code
    assert ok(twice(game, lambda: player_api.keyed("code").post("npcs/kill-code", code=code)))["killed"]
    assert not WrongGuess.objects.exists()
    assert refusal(take(player_api)) == "NOT_AVAILABLE"


def test_a_repeated_wrong_code_is_one_guess_and_a_429_is_not_kept(clock, game, player_api):
    def guess(key):
        return player_api.keyed(key).post("npcs/kill-code", code="WRONG")

    for number in range(5):
        assert refusal(twice(game, lambda key=str(number): guess(key))) == "WRONG_CODE"
    assert (WrongGuess.objects.count(), guess("sixth").status_code) == (5, 429)
    clock.shift(seconds=61)
    assert refusal(guess("sixth")) == "WRONG_CODE"


def test_a_new_players_token_is_repeated_but_not_stored_in_the_clear(game, gm_api):
    invited = ok(twice(game, lambda: gm_api.keyed().post("players", name="Ghost")))
    assert invited["token"] == Player.objects.get().token
    stored = json.dumps(list(Receipt.objects.values()), default=str)
    assert not any(secret in stored for secret in (invited["token"], gm_api.token, "a key", "Ghost"))


def test_the_same_key_with_another_body_route_or_query(game, gm_api, player, player_api):
    ok(gm_api.keyed().post("messages", text="One"))
    assert invalid_fields(gm_api.keyed().post("messages", text="Two")) == {"Idempotency-Key"}
    entry, _second = give(player), give(player)
    ok(player_api.keyed().post("inventory/1/discard"))
    for other in ("inventory/2/discard", f"inventory/1/discard?entry={entry.pk}"):
        assert invalid_fields(player_api.keyed().post(other)) == {"Idempotency-Key"}
    assert player.bag.count() == 1


@pytest.mark.parametrize("key", ["", "k" * 256, "ключ"])
def test_a_bad_key(gm_api, key):
    assert invalid_fields(gm_api.keyed(key).post("players", name="Ghost")) == {"Idempotency-Key"}
    assert not Player.objects.exists()


def test_each_caller_has_keys_of_their_own(game, other_game, gm_api, player_api, rival_api):
    answers = [one.keyed().post("rooms/leave") for one in (player_api, rival_api)]
    answers += [one.keyed().post("game/resume") for one in (gm_api, GmApi(game), GmApi(other_game))]
    for admin in (Admin(game, other_game), Admin(game, other_game, name="barkeep")):
        for slug in (game.slug, other_game.slug):
            headers = {"Idempotency-Key": "a key", "X-Game": slug}
            answers.append(admin.post("/api/admin/game/resume", headers=headers))
    assert [(one.status_code, "Idempotent-Replayed" in one) for one in answers] == [(200, False)] * 9


def test_a_key_lasts_seven_days(clock, game, gm_api):
    def send(key):
        ok(gm_api.keyed(key).post("messages", text="Hello"))
        tasks.purge_receipts()
        return Message.objects.count()

    assert (send("old"), send("unused")) == (1, 2)
    clock.shift(days=7, seconds=-1)
    assert send("old") == 2
    clock.shift(seconds=1)
    assert (send("old"), send("old"), Receipt.objects.count()) == (3, 3, 1)


@pytest.mark.parametrize("failing", [(idempotency.Stub, "keep"), (lock, "_write_events")])
def test_the_action_and_its_answer_commit_together_or_not_at_all(monkeypatch, gm_api, failing):
    def fail(*arguments):
        raise OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(*failing, fail)
        assert gm_api.keyed().post("players", name="Ghost").status_code >= 500
    assert (Player.objects.count(), Receipt.objects.count()) == (0, 0)
    ok(gm_api.keyed().post("players", name="Ghost"))


def test_a_keyed_answer_shows_what_the_last_steps_did(gm_api):
    pool = ok(gm_api.post("pools", name="Woods", maxLive=1))["id"]
    for key in "12":
        spawned = gm_api.keyed(key).spawn(poolId=pool, respawnEnabled=True)
        assert spawned == gm_api.reread(spawned)


def test_a_keyed_fast_forward_sweeps_after_its_commit(monkeypatch, game, no_hold, gm_api, player_api):
    artifact = gm_api.spawn(respawnEnabled=True)
    player_api.pick_up(artifact)
    sweep, held = timers.sweep_game, []
    monkeypatch.setattr(timers, "sweep_game", lambda game_id: (held.append(lock.held()), sweep(game_id)))
    ok(twice(game, lambda: gm_api.keyed().post("game/fast-forward", seconds=3600)))
    assert (held, gm_api.state(artifact)) == ([None], "hidden")


def test_a_keyed_location_sees_its_own_sweep_and_moves_nobody_back(clock, game, no_hold, gm_api, player_api):
    player_api.pick_up(gm_api.spawn(respawnEnabled=True, respawnRadiusMeters=0))
    clock.shift(hours=1)
    first = player_api.keyed().locate(HERE)
    assert len(first["markers"]) == 1
    player_api.locate(north(50))
    assert player_api.keyed().locate(HERE) == first
    assert positions.last_sightings([player_api.player.pk])[player_api.player.pk].fix.place == north(50)
    assert player_api.keyed().post("location", **fix_at(north(9))).status_code == 422


def test_a_keyed_sign_out_ends_the_session(client, player):
    client.get(player.join_path)
    ok(client.post("/api/sign-out", headers={"Idempotency-Key": "a key"}))
    assert client.get("/api/me").status_code == 401
    ok(PlayerApi(player).get("me"))


def test_every_post_documents_the_key():
    posts = [one["post"] for one in api.get_openapi_schema()["paths"].values() if "post" in one]
    assert {[one["name"] for one in post["parameters"]].count("Idempotency-Key") for post in posts} == {1}
