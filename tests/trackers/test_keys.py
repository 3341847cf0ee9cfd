import logging

import pytest
from django.db import OperationalError

from game.logs import JsonFormatter, PlainFormatter
from tests.support.api import Api, ok, refusal
from tests.support.factories import north
from tests.trackers.conftest import App, seen
from trackers import actions, views
from trackers.models import Tracker
from world.access.rates import Rate
from world.games.actions.erasing import erase_positions
from world.players.actions import delete_player, reissue_access, revoke_access


def test_the_setting_only_decides_what_the_pda_offers(app, gm_api, player_api):
    assert player_api.me()["game"]["trackerApps"] is False
    assert gm_api.configure(trackerApps=True)["trackerApps"] is True
    assert player_api.me()["game"]["trackerApps"] is True
    assert ok(player_api.post("tracker"))["key"] == app.key


def test_the_key_opens_nothing_else_and_nothing_else_is_a_key(app, player, rival_api):
    assert Api(app.key).get("me").status_code == 401
    for no_key in ("", "48241179", player.token):
        other = App(no_key)
        assert other.client.get("/track/osmand", other.fields(30)).status_code == 401
        assert other.publish({"_type": "lwt"})["WWW-Authenticate"].startswith("Basic")
    App(player.pk.hex + ok(rival_api.post("tracker"))["key"][32:]).send(30)
    assert (seen(player), seen(rival_api.player)) == (None, None)


@pytest.mark.parametrize("end", [revoke_access, reissue_access, delete_player])
def test_it_ends_with_the_players_access_and_the_app_does_not_jam(app, player, end):
    app.send(30, age=40)
    end(player=player)
    app.send(30)
    assert (seen(player), Tracker.objects.count()) == (None, 0)


def test_it_ends_with_the_game(app, clock, gm_api, player, player_api):
    ok(gm_api.post("game/end"))
    app.send(30)
    clock.shift(minutes=61)
    app.send(30, age=62 * 60)
    assert (seen(player), Tracker.objects.count()) == (None, 0)
    assert refusal(player_api.post("tracker")) == "GAME_OVER"


def test_erasing_positions_erases_the_points_and_leaves_the_key(app, game, player, player_api):
    app.send(30)
    assert ok(player_api.get("tracker")) == {"lastPointAt": "2025-06-01T10:00:00Z"}
    erase_positions(game=game)
    assert not Tracker.objects.exists()
    app.send(40)
    assert seen(player) == north(40)


def test_an_app_that_is_too_fast_or_meets_an_outage_keeps_its_points(app, monkeypatch, caplog):
    def fail(**arguments):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(views, "REQUESTS", Rate(per_second=0, burst=1))
    monkeypatch.setattr(actions, "take_points", fail)
    app.client.raise_request_exception = False
    first, second = (app.client.get("/track/osmand", app.fields(30)).status_code for _twice in range(2))
    assert (first >= 500, second) == (True, 429)
    assert caplog.text and app.key not in caplog.text


@pytest.mark.parametrize("formatter", [PlainFormatter, JsonFormatter])
def test_a_log_line_that_quotes_a_request_loses_its_query(formatter):
    record = logging.makeLogRecord({"msg": "<WebRequest uri=/track/osmand?lat=47.5&id=abc HTTP/1.1> hung"})
    assert "uri=/track/osmand?[query] HTTP/1.1" in formatter().format(record)
