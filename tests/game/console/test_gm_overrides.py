import pytest

from tests.support.admin import Admin, page_of
from tests.support.api import invalid_fields, ok, place_of, refusal
from tests.support.factories import HERE, make_quest, make_type, north
from tests.support.npcs import make_point, strike
from tests.support.rooms import make_collectible, take
from world.engine import health
from world.models import Attempt, Jump, LastPosition
from world.tracking import positions

pytestmark = pytest.mark.usefixtures("clock")


def test_a_players_page_says_why_and_who_won(game, gm_api, player, player_api, rival_api, no_hold):
    artifact, point = gm_api.spawn(), make_point(game)
    make_collectible(game)
    player_api.start(artifact, north(400), accuracy=12)
    rival_api.pick_up(artifact), strike(rival_api, point)
    for api in (rival_api, player_api):
        api.post("rooms/1/enter"), take(api)
    player_api.complete(artifact), strike(player_api, point)
    refused = player.attempts.exclude(refusal="").order_by("pk")
    assert [(one.refusal, one.winner) for one in refused] == [
        ("TOO_FAR", ""),
        *[("NOT_AVAILABLE", "Fang")] * 3,
    ]
    assert "400&nbsp;m" in Admin(game).text(page_of(player))


def test_a_jump_is_flagged_and_not_punished_and_can_be_erased(game, gm_api, player_api, clock, no_hold):
    artifact = gm_api.spawn(north(5000))
    for place in (HERE, north(90), north(90), north(5000), north(5000)):
        player_api.locate(place)
        positions.save_batch()
        clock.shift(seconds=5)
    assert [round(jump.meters) for jump in Jump.objects.all()] == [4910]
    player_api.pick_up(artifact)
    Admin(game).post("/admin/afterwards/", {"erase": "1", "sure": "on"})
    positions.save_batch()
    assert not any(model.objects.exists() for model in (Jump, LastPosition, Attempt))
    assert player_api.bag() == {1: "Moonlight"}


def test_a_redraw_answers_a_report_and_ends_the_hold(game, gm_api, player_api):
    artifact = gm_api.spawn()
    ok(player_api.post("artifacts/report", markerId=artifact["markerId"])), ok(player_api.start(artifact))
    redrawn = ok(gm_api.post(f"artifacts/{artifact['id']}/redraw"))
    assert (redrawn["state"], redrawn["originalLatitude"]) == ("hidden", artifact["originalLatitude"])
    assert place_of(redrawn) != place_of(artifact)
    assert refusal(player_api.complete(artifact)) == "NOT_AVAILABLE"
    assert game.events.get(kind="artifact.redrawn").actor.startswith("API token")
    assert gm_api.post(f"artifacts/{gm_api.spawn(respawnRadiusMeters=0)['id']}/redraw").status_code == 422


def test_a_released_claim_cannot_be_finished(gm_api, player_api, clock):
    artifact = gm_api.spawn()
    ok(player_api.start(artifact)), ok(gm_api.post(f"artifacts/{artifact['id']}/release"))
    clock.shift(seconds=30)
    assert refusal(player_api.complete(artifact)) == "NOT_AVAILABLE"


def test_granting_and_taking(game, gm_api, player, player_api):
    gm_api.configure(inventorySlots=1), player_api.accept(make_quest(game))
    bag, item = f"players/{player.pk}/inventory", str(make_type(game).pk)
    entry = ok(gm_api.post(bag, itemId=item))
    assert invalid_fields(gm_api.post(bag, itemId=item)) == {"itemId"}
    ok(gm_api.delete(f"{bag}/{entry['id']}"))
    assert (player_api.bag(), player_api.me()["quests"][0]["objectives"][0]["progress"]) == ({}, 1)


def test_messages_wait_for_a_pda_that_was_away(gm_api, player, player_api, rival_api):
    ok(gm_api.post("messages", text="All")), ok(gm_api.post("messages", text="You", playerId=str(player.pk)))
    assert invalid_fields(gm_api.post("messages", text=" ")) == {"text"}
    heard = [[message["text"] for message in api.me()["messages"]] for api in (player_api, rival_api)]
    assert heard == [["All", "You"], ["All"]]


def test_health(game, gm_api, player_api, clock, no_hold):
    player_api.pick_up(gm_api.spawn(respawnEnabled=True))
    health.record_tick()
    assert not health.is_stalled(health.last_tick())
    clock.shift(minutes=31)
    assert (health.is_stalled(health.last_tick()), health.most_overdue(game).total_seconds()) == (True, 60)
