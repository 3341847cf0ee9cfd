import json

import pytest

from game.audit import audit
from game.live.changes import read_changes
from tags import rules
from tags.models import Claim, Tag
from tests.support.api import invalid_fields, ok, refusal
from tests.support.factories import give, make_quest, make_type
from world.access.tokens import CODE_ALPHABET
from world.disputes.models import Dispute


def claim(api, tag, **more):
    return api.post("tags/claim", code=tag["code"], **more)


def test_the_check_character_catches_a_wrong_character_and_a_swap():
    assert rules.check_character("3222222224") == CODE_ALPHABET[1 * 1 + 10 * 2]
    body = "K7M2XQ9ABD"
    slips = {body[:at] + char + body[at + 1 :] for at in range(10) for char in CODE_ALPHABET}
    slips |= {body[:at] + body[at + 1] + body[at] + body[at + 2 :] for at in range(9)}
    assert [one for one in slips if rules.check_character(one) == rules.check_character(body)] == [body]


def test_one_winner_gets_the_prize_and_the_quest_counts_it(game, new_tags, gm_api, player_api, rival_api):
    (tag,) = new_tags(xp=5, text="Go north")
    assert tag["url"].endswith(f"/pda/#tag={tag['code']}")
    ok(player_api.accept(make_quest(game, {"Moonlight": 1}, reward_xp=100)))
    typed = {"code": tag["code"].lower().replace("-", " ")}
    assert ok(claim(player_api, typed)) == {"name": "Moonlight", "slot": 1, "xp": 5, "text": "Go north"}
    lost = claim(rival_api, tag)
    assert refusal(lost) == refusal(claim(player_api, tag)) == "NOT_AVAILABLE"
    assert "Strelok" in lost.json()["error"]["message"]
    assert (player_api.bag(), rival_api.bag(), player_api.me()["player"]["xp"]) == ({1: "Moonlight"}, {}, 105)
    (listed,) = ok(gm_api.get("tags?state=taken"))["items"]
    assert [one["playerName"] for one in listed["claims"]] == ["Strelok"]
    assert ok(gm_api.get("tags?state=out"))["count"] == 0
    assert audit(game.pk) == []


def test_a_clue_is_for_each_player_once_and_needs_no_slot(game, new_tags, gm_api, player_api, rival_api):
    (tag,) = new_tags(None, mode="per-player", xp=3)
    gm_api.configure(inventorySlots=1)
    give(player_api.player)
    for api in (player_api, rival_api):
        assert ok(claim(api, tag)) == {"name": None, "slot": None, "xp": 3, "text": ""}
        assert refusal(claim(api, tag)) == "NOT_AVAILABLE"
    assert ok(gm_api.get("tags?state=out"))["count"] == 1


def test_a_full_bag_leaves_the_tag_out(new_tags, gm_api, player_api, rival_api):
    (tag,) = new_tags(xp=5)
    gm_api.configure(inventorySlots=1)
    give(player_api.player)
    assert refusal(claim(player_api, tag)) == "INVENTORY_FULL"
    assert player_api.me()["player"]["xp"] == 0
    ok(claim(rival_api, tag))


def test_a_void_tag_and_one_whose_finder_is_deleted_stay_gone(new_tags, gm_api, player_api, rival_api):
    void, taken = new_tags(count=2)
    assert [gm_api.delete(f"tags/{void['id']}").status_code for _ in range(2)] == [204, 204]
    ok(claim(rival_api, taken))
    rival_api.player.delete()
    assert refusal(claim(player_api, void)) == refusal(claim(player_api, taken)) == "NOT_AVAILABLE"


def test_a_loser_who_says_they_were_earlier_goes_before_the_gm(clock, new_tags, player_api, rival_api):
    (tag,) = new_tags()
    clock.shift(seconds=600)
    ok(claim(player_api, tag, ageSeconds=60))
    assert refusal(claim(rival_api, tag, ageSeconds=30)) == "NOT_AVAILABLE"
    assert not Dispute.objects.exists()
    assert refusal(claim(rival_api, tag, ageSeconds=90)) == "NOT_AVAILABLE"
    assert Dispute.objects.get().entry_id == player_api.player.bag.get().pk


def test_only_unknown_codes_count_as_guesses(clock, new_tags, player_api):
    *tags, last = new_tags(None, count=51)
    for tag in tags:
        ok(claim(player_api, tag))
    for tag in tags[:12]:
        assert refusal(claim(player_api, tag)) == "NOT_AVAILABLE"
    for code in ["\x00", "ß-é", *(rules.new_code() for _ in range(8))]:
        assert refusal(claim(player_api, {"code": code})) == "WRONG_CODE"
    assert claim(player_api, last).status_code == 429
    clock.shift(seconds=61)
    ok(claim(player_api, last))


def test_a_game_has_only_its_own_tags_and_items(new_tags, gm_api, other_game, new_player_api):
    assert refusal(claim(new_player_api(game=other_game), new_tags()[0])) == "WRONG_CODE"
    assert gm_api.post("tags", itemId=str(make_type(other_game).pk)).status_code in (404, 422)
    assert Tag.objects.count() == 1


@pytest.mark.parametrize(
    "body", [{"count": 0}, {"count": 501}, {"xp": -1}, {"mode": "x"}, {"note": "n" * 101}]
)
def test_a_bad_batch_makes_nothing(gm_api, body):
    assert invalid_fields(gm_api.post("tags", **body)) == set(body)
    assert not Tag.objects.exists()


def test_maps_learn_of_tags_but_of_no_code_and_a_claim_does_not_sweep(game, new_tags, player_api):
    assert player_api.me()["game"]["hasTags"] is False
    before = read_changes(game.pk, None).cursor
    (tag,) = new_tags()
    made = read_changes(game.pk, before)
    ok(claim(player_api, tag))
    assert made.everything and not read_changes(game.pk, made.cursor).everything
    assert player_api.me()["game"]["hasTags"] is True
    seen = json.dumps([player_api.me(), list(game.events.values("label", "data"))])
    assert tag["code"] not in seen and Tag.objects.get().code not in seen


def test_the_audit_finds_a_second_winner(game, new_tags, player_api, rival_api):
    ok(claim(player_api, new_tags()[0]))
    second = Claim.objects.get()
    second.pk, second.player = None, rival_api.player
    second.save()
    assert audit(game.pk) == [
        "Tag 1 is for one winner, but has 2.",
        "Tag 1 has 2 claims, but the history has 1.",
    ]
