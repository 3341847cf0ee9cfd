import pytest

from game.audit import audit
from tests.hazards.life_rig import new_team
from tests.support.api import PlayerApi, invalid_fields, ok, refusal
from tests.support.factories import make_player


def scores(gm_api):
    return {team["name"]: (team["rank"], team["score"]) for team in ok(gm_api.get("scoreboard"))["teams"]}


@pytest.mark.parametrize("rank_by", ["xp", "money", "finds"])
def test_points_count_under_every_ranking_and_may_go_below_zero(game, gm_api, rank_by):
    gm_api.configure(rankBy=rank_by)
    red, blue = new_team(gm_api, "Red"), new_team(gm_api, "Blue")
    for _twice in range(2):
        ok(gm_api.keyed().post(f"teams/{blue}/points", amount=7, reason="Flag"))
    assert ok(gm_api.post(f"teams/{red}/points", amount=-3, reason="Foul"))["score"] == -3
    assert scores(gm_api) == {"Blue": (1, 7), "Red": (2, -3)}
    (line,) = ok(gm_api.get(f"teams/{red}/points"))["items"]
    assert (line["amount"], line["reason"]) == (-3, "Foul")
    assert audit(game.pk) == []


@pytest.mark.parametrize("bad", [{"amount": 0}, {"reason": " "}, {"reason": "x" * 201}])
def test_points_need_an_amount_and_a_reason(gm_api, bad):
    route = f"teams/{new_team(gm_api, 'Red')}/points"
    assert invalid_fields(gm_api.post(route, **{"amount": 1, "reason": "Flag"} | bad)) == set(bad)


@pytest.mark.parametrize("shared", [False, True])
def test_a_confirmed_quest_pays_the_team_each_time_without_being_accepted_again(
    game, gm_api, player_api, shared
):
    new_team(gm_api, "Red", player_api, PlayerApi(make_player(game, "Mate")))
    terms = {"rewardPoints": 5, "repeatable": True, "shared": shared, "maxCompletions": 3}
    quest = ok(
        gm_api.post("quests", title="Flag", objectives=[{"kind": "confirm", "text": "Bring it"}], **terms)
    )
    ok(player_api.post(f"quests/{quest['id']}/accept"))
    assert player_api.me()["quests"][0]["rewardPoints"] == 5
    route = f"players/{player_api.player.pk}/quests/{quest['id']}/confirm"
    for _time in range(3):
        ok(gm_api.post(route))
    assert refusal(gm_api.post(route)) == "NOT_AVAILABLE"
    assert scores(gm_api) == {"Red": (1, 15)}
    assert audit(game.pk) == []
