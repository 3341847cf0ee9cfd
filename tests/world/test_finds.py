import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from game.audit import audit
from tests.support.admin import Admin
from tests.support.api import ok
from tests.support.factories import make_player, make_quest, make_type
from world.actions import inventory
from world.disputes import actions as disputes
from world.disputes.models import Dispute
from world.engine.lock import locked
from world.items import actions as items
from world.models import BagEntry, Team
from world.money import actions as money
from world.teams.actions import change_team


@pytest.fixture
def rival(game):
    return make_player(game, "Ghost")


@pytest.fixture
def entry(game, player):
    return items.grant_item(player=player, item=make_type(game, value=70))


def pass_on(entry, giver, taker):
    with locked(giver.game_id) as lock:
        inventory.pass_on(lock, entry, giver, taker, "handover")


def scores(gm_api, side="players"):
    return {one["name"]: one["score"] for one in ok(gm_api.get("scoreboard"))[side]}


def dispute_over(entry, claimant):
    times = dict.fromkeys(("won_at", "claimed_at"), timezone.now())
    return Dispute.objects.create(
        game=claimant.game, claimant=claimant, winner=entry.player, prize="x", entry_id=entry.pk, **times
    )


def test_passing_around_earns_nothing(game, gm_api, player, rival_api, entry):
    gm_api.configure(rankBy="finds")
    ok(rival_api.accept(make_quest(game, {"Moonlight": 1})))
    for giver, taker in ((player, rival_api.player), (rival_api.player, player)):
        pass_on(entry, giver, taker)
        lines = ok(gm_api.get("scoreboard"))["players"]
        assert [(one["score"], one["bagValue"]) for one in lines] == [(70, 0), (0, 0)]
    assert rival_api.me()["quests"][0]["objectives"][0]["progress"] == 0
    assert audit(game.pk) == []


def test_a_find_outlasts_its_item_but_not_a_gms_correction(game, gm_api, player, entry):
    gm_api.configure(rankBy="finds")
    mistake = items.grant_item(player=player, item=entry.item)
    items.take_item(player=player, entry_id=mistake.pk)
    items.discard(player=player, slot=entry.slot)
    items.delete_item(item=entry.item)
    assert scores(gm_api) == {"Strelok": 70}


def test_finds_stay_with_a_team_and_money_goes_along(game, gm_api, player):
    duty, freedom = (
        Team.objects.get(pk=ok(gm_api.post("teams", name=name))["id"]) for name in ("Duty", "Freedom")
    )
    change_team(player=player, team=duty)
    items.grant_item(player=player, item=make_type(game, value=70))
    money.give_money(player=player, amount=5)
    change_team(player=player, team=freedom)
    gm_api.configure(rankBy="finds")
    assert scores(gm_api, "teams") == {"Duty": 70, "Freedom": 0}
    gm_api.configure(rankBy="money")
    assert scores(gm_api, "teams") == {"Freedom": 5, "Duty": 0}


def test_pages_and_the_result_rank_by_money(game, gm_api, player_api, rival, entry):
    gm_api.configure(rankBy="money")
    money.give_money(player=rival, amount=9)
    admin = Admin(game)
    heading, first, _ = admin.text("/admin/scores.csv").splitlines()
    assert "Rank,Player,Money,Bag value,XP" in heading
    assert first.startswith("1,Ghost,9,0,0")
    assert all(
        "Ranked by money" in admin.text(f"/admin/scores/{page}") for page in ("", "print/", "projector/")
    )
    ok(gm_api.post("game/end"))
    assert ok(player_api.get("result"))["rank"] == 2


def test_a_moved_claim_takes_the_find_along(game, gm_api, rival, entry):
    gm_api.configure(rankBy="finds")
    disputes.move_item(dispute=dispute_over(entry, rival))
    assert scores(gm_api) == {"Ghost": 70, "Strelok": 0}
    assert audit(game.pk) == []


def test_a_claim_moves_nothing_that_was_passed_on_or_is_gone(game, player, rival, entry):
    dispute, third = dispute_over(entry, rival), make_player(game, "Fang")
    pass_on(entry, player, third)
    with pytest.raises(ValidationError, match="Fang has it now"):
        disputes.move_item(dispute=dispute)
    items.discard(player=third, slot=entry.slot)
    with pytest.raises(ValidationError, match="no longer in the winner's bag"):
        disputes.move_item(dispute=dispute)
    assert Dispute.objects.get().state == Dispute.State.OPEN


@pytest.mark.parametrize(
    ("kind", "damage", "finding"),
    [
        ("bag.passed_on", {"kind": "bag.discarded"}, "did not pass it on"),
        ("bag.passed_on", {"player_id": None}, "did not hold it"),
        ("bag.received", {"data": {}}, "nobody received it"),
        ("bag.received", {"kind": "bag.granted"}, "brings back"),
        (None, {"found": True}, "as a find, but received it"),
    ],
)
def test_the_audit_finds_a_broken_chain(game, player, rival, entry, kind, damage, finding):
    pass_on(entry, player, rival)
    (game.events.filter(kind=kind) if kind else BagEntry.objects).update(**damage)
    assert finding in " ".join(audit(game.pk))
