import base64
import json
from datetime import timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.support.api import ok
from tests.support.clock import START
from tests.support.factories import north
from tests.trackers.conftest import App, seen
from trackers.rules import osmand
from trackers.rules.points import USUAL_ACCURACY

THERE = north(30)
COORDS = {"latitude": THERE.latitude, "longitude": THERE.longitude, "accuracy": 5}
LOCATION = {"_type": "location", "lat": THERE.latitude, "lon": THERE.longitude, "acc": 5}
FORM = "application/x-www-form-urlencoded"
SHAPES = {
    "query": lambda app: app.client.get("/track/osmand", app.fields(30)),
    "posted query": lambda app: app.client.generic("POST", f"/track/osmand/?{urlencode(app.fields(30))}"),
    "form": lambda app: app.client.post("/track/osmand", urlencode(app.fields(30)), FORM),
    "other names": lambda app: app.client.get(
        "/track/osmand", {"deviceid": app.key, "location": f"{THERE.latitude},{THERE.longitude}", "valid": 1}
    ),
    "json": lambda app: app.post_json(
        {"device_id": app.key, "location": {"timestamp": "2025-06-01T10:00:00.000Z", "coords": COORDS}}
    ),
    "json batch": lambda app: app.post_json({"device_id": app.key, "location": [{"coords": COORDS}]}),
    "owntracks": lambda app: app.publish(LOCATION | {"tst": app.time(0)}),
    "owntracks batch": lambda app: app.publish([{"_type": "lwt"}, LOCATION | {"tst": app.time(0)}]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_a_fix(app, player, shape):
    assert SHAPES[shape](app).status_code == 200
    assert seen(player) == THERE


@pytest.mark.parametrize(
    "written",
    [
        "1748771940",
        "1748771940000",
        "2025-06-01T09:59:00Z",
        "2025-06-01T09:59:00.000Z",
        "2025-06-01T11:59:00%2B02:00",
        "2025-06-01T11:59:00+02:00",
        "2025-06-01+09:59:00",
    ],
)
def test_each_form_of_timestamp(written):
    (point,) = osmand.read(f"id=a&lat=1&lon=2&timestamp={written}", b"", START).points
    assert (point.at, point.fix.accuracy) == (START - timedelta(minutes=1), USUAL_ACCURACY)


def test_a_clock_that_runs_a_little_fast_is_of_now(app, player):
    app.send(30, age=-20)
    assert seen(player) == THERE


def test_whatever_else_an_app_sends_gets_200_and_moves_nobody(app, player):
    times = ("soon", "1e300", "-1e300", "0001-01-01T00:00:00+10:00", 0, app.time(-3600))
    for odd in (
        *({"lat": value} for value in ("", "nan", "91", "47,5", "\0")),
        *({"timestamp": value} for value in times),
        {"lat": 0, "lon": 0},
        {"valid": "false"},
    ):
        assert app.client.get("/track/osmand", app.fields(30) | odd).status_code == 200, odd
    for location in (None, 7, [[]], {"coords": None}, {"coords": COORDS, "timestamp": {}}):
        assert app.post_json({"device_id": app.key, "location": location}).status_code == 200, location
    assert app.post_json('{"device_id": ').status_code == 200
    for body in (
        *(b"", b"\xff", b"[" * 100_000, None),
        LOCATION | {"_type": "waypoint"},
        LOCATION | {"lat": 10**400},
        LOCATION | {"lat": True},
        {"_type": "card", "face": "A" * 200_000},
    ):
        answer = app.publish(body)
        assert (answer.status_code, answer.json()) == (200, [])
    assert seen(player) is None


def test_the_links_configure_the_apps(app, player, player_api):
    told = ok(player_api.post("tracker"))
    traccar = dict(parse_qsl(urlsplit(told["traccar"]["link"]).query))
    assert (traccar["url"], traccar["id"]) == ("http://testserver/track/osmand", app.key)
    inline = dict(parse_qsl(urlsplit(told["owntracks"]["link"]).query))["inline"]
    settings = json.loads(base64.b64decode(inline))
    assert (settings["_type"], settings["mode"]) == ("configuration", 3)
    assert settings["url"] == "http://testserver/track/owntracks"
    App(settings["password"]).publish(LOCATION)
    assert seen(player) == THERE
