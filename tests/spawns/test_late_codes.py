"""What the outbox sends late: actors' codes, and the quests, calls and receipts beside them."""

from datetime import datetime, timedelta

import pytest

from tests.support.api import fix_at, ok, refusal
from tests.support.factories import HERE, give, make_quest, make_type
from tests.support.npcs import make_point, make_template
from world.disputes.models import Dispute
from world.messages.models import MessageRead
from world.models import Event

pytestmark = pytest.mark.usefixtures("clock")


def code_with_loot(game):
    template = make_template(game, loot=make_type(game, "Tail"))
    return make_point(game, template=template, played_by_actor=True).live_npc().code


def lateness(kind):
    event = Event.objects.get(kind=kind)
    return round((event.at - datetime.fromisoformat(event.data["happened_at"])).total_seconds())


def test_the_loser_is_told_who_was_first_and_has_not_guessed(game, player, player_api, rival_api, clock):
    code = code_with_loot(game)
    clock.shift(minutes=2)
    ok(player_api.post("npcs/kill-code", code=code, ageSeconds=60))
    for _ in range(7):
        answer = rival_api.post("npcs/kill-code", code=code, ageSeconds=30)
        assert refusal(answer) == "WRONG_CODE"
    assert answer.json()["error"]["message"] == f"{player.name} got it first."
    assert (lateness("npc.slain"), Dispute.objects.count()) == (60, 0)
    assert refusal(rival_api.post("npcs/kill-code", code=code, ageSeconds=90)) == "WRONG_CODE"
    assert str(Dispute.objects.get().entry_id) == player_api.me()["inventory"][0]["id"]


def test_late_guesses_are_limited_too(player_api):
    answers = [player_api.post("npcs/kill-code", code="A", ageSeconds=9) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [409] * 5 + [429]


def test_loot_waits_for_room_only_when_late(game, gm_api, player, player_api):
    ok(gm_api.patch("game", inventorySlots=1))
    give(player)
    code, keyed = code_with_loot(game), player_api.keyed()
    error = keyed.post("npcs/kill-code", code=code, ageSeconds=5).json()["error"]
    assert (error["code"], error["waits"], player_api.me()["player"]["xp"]) == ("INVENTORY_FULL", True, 0)
    ok(player_api.post("inventory/1/discard"))
    assert ok(keyed.post("npcs/kill-code", code=code, ageSeconds=9))["lootLost"] is False
    point = make_point(game, template=make_template(game, "Boar", loot=make_type(game)), played_by_actor=True)
    assert ok(player_api.post("npcs/kill-code", code=point.live_npc().code, ageSeconds=0))["lootLost"]


def test_both_times_are_kept(game, gm_api, player_api, clock):
    ok(gm_api.post("messages", text="Lunch"))
    quest = make_quest(game)
    clock.shift(seconds=600)
    ok(player_api.post(f"quests/{quest.pk}/accept", ageSeconds=300))
    ok(player_api.post("sos", ageSeconds=200, fixAgeSeconds=10, **fix_at(HERE)))
    ok(player_api.post(f"messages/{player_api.me()['messages'][0]['id']}/read", ageSeconds=100))
    assert (lateness("progress.accepted"), lateness("alert.called")) == (300, 200)
    (alert,) = ok(gm_api.get("alerts"))["items"]
    raised, placed = (datetime.fromisoformat(alert[name]) for name in ("raisedAt", "positionAt"))
    assert raised - placed == timedelta(seconds=210)
    receipt = MessageRead.objects.get()
    assert receipt.at - receipt.message.at == timedelta(seconds=500)


def test_a_quest_is_accepted_with_no_body_or_an_empty_form(game, player_api):
    route = f"quests/{make_quest(game).pk}/accept"
    ok(player_api.request("POST", route))
    ok(player_api.client.post(f"/api/{route}"))
