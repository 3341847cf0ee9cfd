import base64
import json

import pytest
from django.test import Client
from django.utils import timezone

from game.audit import audit
from tests.support.api import ok
from tests.support.factories import north
from world.tracking import crossings, positions


class App:
    """A tracker app on a player's phone."""

    def __init__(self, key):
        self.key, self.client = key, Client(enforce_csrf_checks=True)

    def fields(self, meters, age=0):
        latitude, longitude = north(meters)
        return {"id": self.key, "lat": latitude, "lon": longitude, "timestamp": self.time(age), "accuracy": 5}

    def time(self, age):
        return int(timezone.now().timestamp()) - age

    def send(self, meters, age=0):
        answer = self.client.get("/track/osmand", self.fields(meters, age))
        assert (answer.status_code, answer.content, dict(answer.cookies)) == (200, b"", {})

    def post_json(self, body):
        return self.client.post("/track/osmand", body, "application/json")

    def publish(self, body):
        basic = base64.b64encode(f"player:{self.key}".encode()).decode()
        content = body if isinstance(body, bytes) else json.dumps(body)
        headers = {"Authorization": f"Basic {basic}"}
        return self.client.generic("POST", "/track/owntracks", content, "application/json", headers=headers)


@pytest.fixture
def app(clock, game, player_api, monkeypatch):
    monkeypatch.setattr(positions, "belief_listeners", [crossings.note_fix])
    yield App(ok(player_api.post("tracker"))["key"])
    assert audit(game.pk) == []


def seen(player):
    """Where the server believes them to be."""
    track = positions.track_of(player.pk)
    return track and track.believed.fix.place
