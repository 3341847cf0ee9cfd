import pytest
from django.db import IntegrityError

from alerts.models import Alert
from tests.support.api import fix_at, ok, place_of, refusal
from tests.support.factories import HERE, north
from world.games.actions.erasing import erase_positions
from world.models import Game, LastPosition
from world.tracking import positions


def listed(gm_api):
    return ok(gm_api.get("alerts"))["items"]


def test_a_call_from_start_to_close(clock, gm_api, player_api, rival_api):
    ok(gm_api.post("game/pause"))
    call = ok(player_api.post("sos", text="Ankle"))
    assert ok(player_api.post("sos", **fix_at(HERE, 900)))["id"] == call["id"]
    (alert,) = listed(gm_api)
    assert (alert["kind"], alert["text"], place_of(alert), alert["state"]) == ("sos", "Ankle", HERE, "open")
    assert rival_api.me()["sos"] is None
    for verb, state in (("take", "taken"), ("close", "closed")):
        ok(gm_api.post(f"alerts/{call['id']}/{verb}"))
        assert player_api.me()["sos"]["state"] == player_api.locate(HERE)["sos"]["state"] == state
    assert refusal(gm_api.post(f"alerts/{call['id']}/take")) == "ALERT_CLOSED"
    assert ok(player_api.post("sos"))["id"] == player_api.me()["sos"]["id"] != call["id"]


@pytest.mark.parametrize("body", [None, {"latitude": 1.5}, {"text": None, "accuracy": 5}])
def test_with_no_fix_it_has_the_last_known_place(gm_api, player_api, body):
    player_api.locate(HERE)
    ok(player_api.request("POST", "sos", body))
    assert place_of(listed(gm_api)[0]) == HERE


def test_a_mistake_is_withdrawn_and_a_move_opens_nothing(gm_api, player_api):
    ok(player_api.post("sos"))
    ok(player_api.post("sos/cancel"))
    ok(player_api.post("sos/position", **fix_at(HERE)))
    assert [(one["state"], one["over"], one["latitude"]) for one in listed(gm_api)] == [
        ("closed", True, None)
    ]


def test_after_the_end_only_a_call_stores_a_position_until_it_is_erased(clock, game, gm_api, player_api):
    Game.objects.update(ended_at=clock.now)
    player_api.locate(north(500))
    positions.save_batch()
    assert not LastPosition.objects.exists()
    ok(player_api.post("sos", **HERE._asdict()))
    assert place_of(listed(gm_api)[0]) == HERE
    erase_positions(game=game)
    assert listed(gm_api)[0]["latitude"] is None


def test_the_database_refuses_a_second_open_call(clock, game, player, player_api):
    ok(player_api.post("sos"))
    with pytest.raises(IntegrityError):
        Alert.objects.create(game=game, player=player, kind="sos", raised_at=clock.now, number=2)
