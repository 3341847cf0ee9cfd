"""In-process clients of the HTTP API. Artifacts are passed around as the GM's API shows them."""

import json
from copy import copy

from django.test import Client

from tests.support.factories import HERE, make_type
from world.games.actions.games import create_api_token
from world.geo.geometry import Place


def ok(response):
    assert 200 <= response.status_code < 300, (response.status_code, response.content)
    return response.json() if response.content else None


def refusal(response):
    assert response.status_code == 409, (response.status_code, response.content)
    return response.json()["error"]["code"]


def invalid_fields(response):
    assert response.status_code == 422, (response.status_code, response.content)
    error = response.json()["error"]
    assert error["code"] == "INVALID"
    return set(error["fields"])


def place_of(shown):
    return Place(shown["latitude"], shown["longitude"])


def fix_at(place, accuracy=5):
    return {"latitude": place.latitude, "longitude": place.longitude, "accuracy": accuracy}


class Api:
    headers = None

    def __init__(self, token, prefix="/api/"):
        self.token, self.prefix = token, prefix
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def request(self, method, path, body=None):
        content = "" if body is None else json.dumps(body)
        return self.client.generic(
            method, self.prefix + path, content, "application/json", headers=self.headers
        )

    def keyed(self, key="a key"):
        """The same caller, sending this `Idempotency-Key`."""
        keyed = copy(self)
        keyed.headers = {"Idempotency-Key": key}
        return keyed

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, /, **body):
        return self.request("POST", path, body)

    def patch(self, path, /, **body):
        return self.request("PATCH", path, body)

    def delete(self, path):
        return self.request("DELETE", path)


class GmApi(Api):
    def __init__(self, game):
        super().__init__(create_api_token(game=game), "/api/admin/")
        self.game = game

    def configure(self, **settings):
        return ok(self.patch("game", **settings))

    def fast_forward(self, seconds):
        ok(self.post("game/fast-forward", seconds=seconds))

    def try_spawn(self, place=HERE, type_name="Moonlight", **fields):
        body = {"typeId": str(make_type(self.game, type_name).pk), **place._asdict(), **fields}
        return self.post("artifacts/spawn", **body)

    def spawn(self, place=HERE, type_name="Moonlight", **fields):
        return ok(self.try_spawn(place, type_name, **fields))

    def reread(self, artifact):
        return ok(self.get(f"artifacts/{artifact['id']}"))

    def state(self, artifact):
        return self.reread(artifact)["state"]

    def edit(self, artifact, **fields):
        return ok(self.patch(f"artifacts/{artifact['id']}", **fields))


class PlayerApi(Api):
    def __init__(self, player):
        super().__init__(player.token)
        self.player = player

    def me(self):
        return ok(self.get("me"))

    def locate(self, place, accuracy=5):
        return ok(self.post("location", **fix_at(place, accuracy)))

    def bag(self):
        return {entry["slot"]: entry["name"] for entry in self.me()["inventory"]}

    def accept(self, quest):
        return self.post(f"quests/{quest.pk}/accept")

    def start(self, artifact, place=None, accuracy=5):
        return self._extract("start", artifact, place, accuracy)

    def complete(self, artifact, place=None, accuracy=5):
        return self._extract("complete", artifact, place, accuracy)

    def cancel(self, artifact):
        return self.post("artifacts/extract/cancel", markerId=artifact["markerId"])

    def pick_up(self, artifact, clock=None):
        """A whole hold, on the spot. Without a clock, the game's hold must be 0 s."""
        hold = ok(self.start(artifact))
        if clock:
            clock.shift(seconds=hold["secondsLeft"])
        return ok(self.complete(artifact))

    def _extract(self, step, artifact, place, accuracy):
        fix = fix_at(place or place_of(artifact), accuracy)
        return self.post(f"artifacts/extract/{step}", markerId=artifact["markerId"], **fix)
