"""Which phones are in reach, and their batteries."""

import pytest

from game.console import overview
from tests.support.api import ok
from world.messages.actions import phones
from world.messages.models import Phone


@pytest.fixture(autouse=True)
def _nothing_heard(monkeypatch):
    for name, value in (("_latest", {}), ("_unsaved", set()), ("_claimed_at", None)):
        monkeypatch.setattr(phones, name, value)


def reach(gm_api):
    answer = ok(gm_api.get("phones"))
    return answer["outOfReach"], answer["count"]


def test_a_phone_is_in_reach_until_its_socket_closes(live, gm_api, player):
    assert reach(gm_api) == (0, 0)
    socket = live.join(player)
    assert reach(gm_api) == (0, 1)
    socket.hang_up()
    live.until(lambda: reach(gm_api) == (1, 1))


def test_a_phone_that_polls_is_in_reach_for_a_minute(clock, gm_api, player_api, rival_api):
    player_api.me(), rival_api.me()
    ok(player_api.post("phone"))
    clock.shift(seconds=59)
    assert reach(gm_api) == (1, 2)
    clock.shift(seconds=2)
    assert reach(gm_api) == (2, 2)


def test_the_battery_reaches_the_console_with_no_event(live, game, player):
    socket = live.join(player)
    events = game.events.count()
    socket.send({"type": "phone", "batteryPercent": 12, "charging": True})
    live.until(Phone.objects.filter(battery_percent=12).exists)
    (row,) = overview.players(game, None)
    assert (row["batteryPercent"], row["charging"], game.events.count()) == (12, True, events)


def test_reports_wait_for_the_next_batch(clock, player, django_assert_num_queries):
    phones.note_heard(player.pk, None)
    assert phones.claim_save()
    with django_assert_num_queries(0):
        for percent in range(100):
            phones.note_heard(player.pk, phones.Battery(percent, False))
            assert not phones.claim_save()
    phones.save_batch()
    assert Phone.objects.get().battery_percent == 99


def test_a_deleted_player_spoils_no_batch(player, rival_api):
    phones.note_heard(player.pk, None)
    player.delete()
    ok(rival_api.post("phone", batteryPercent=40))
    assert Phone.objects.get().battery_percent == 40


@pytest.mark.parametrize("percent", [-1, 101, 0.5, "7"])
def test_an_impossible_battery_is_refused(player_api, percent):
    assert player_api.post("phone", batteryPercent=percent).status_code == 422
