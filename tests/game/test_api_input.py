from math import inf, nan

import pytest

from tests.support.api import fix_at, invalid_fields, ok
from tests.support.factories import HERE, history, make_type

BAD_PLACES = {
    "latitude": [nan, inf, 90.1, -91, "50", True, None],
    "longitude": [nan, -inf, 180.1, 10**400, None],
}
BAD_SPAWN_FIELDS = {
    "typeId": ["moonlight", "00000000-0000-0000-0000-000000000000", None],
    "respawnDelayMinutes": [0, 1441, 1.5, nan, 10**30, None],
    "respawnRadiusMeters": [-1, 501, nan, None],
    "respawnEnabled": ["maybe", None],
    "startsAt": ["soon", "2025-06-01T10:00:00", nan],
    "expiresAt": ["9999-12-31T23:59:59-12:00"],
    "name": ["a\x00b", "a" * 201, "\ud800"],
    "respawnDelay": [5],
}
BAD_SETTINGS = {
    "name": ["", " ", None],
    "timeZone": ["Mars/Olympus", ""],
    "holdSeconds": [-1, 301, nan, None],
    "pickupRadiusMeters": [0, 101],
    "detectionRadiusMeters": [0, 101],
    "inventorySlots": [0, 501],
    "attackCooldownSeconds": [-1, 61],
    "markers": ["some"],
}


def each_field(table):
    return pytest.mark.parametrize(("field", "values"), table.items(), ids=list(table))


@each_field(BAD_PLACES | {"accuracy": [nan, inf, -1, None]})
@pytest.mark.parametrize("path", ["location", "artifacts/extract/start", "artifacts/extract/complete"])
def test_a_bad_or_missing_part_of_a_fix_is_named(player_api, path, field, values):
    body = {"markerId": "any", **fix_at(HERE)}
    del body[field]
    assert invalid_fields(player_api.post(path, **body)) == {field}
    for value in values:
        assert invalid_fields(player_api.post(path, **body, **{field: value})) == {field}, value


@pytest.mark.parametrize("value", [None, "", 7, "a" * 65, "a\x00", "\ud800"], ids=ascii)
def test_a_bad_marker_id_is_named(player_api, value):
    assert invalid_fields(player_api.post("artifacts/extract/cancel", markerId=value)) == {"markerId"}


@each_field(BAD_PLACES | BAD_SPAWN_FIELDS)
def test_a_bad_spawn_field_is_named_and_changes_nothing(game, gm_api, field, values):
    path, before = f"artifacts/{gm_api.spawn()['id']}", history(game)
    for value in values:
        assert invalid_fields(gm_api.try_spawn(**{field: value})) == {field}, value
        assert invalid_fields(gm_api.patch(path, **{field: value})) == {field}, value
    assert history(game) == before


@each_field(BAD_SETTINGS)
def test_a_bad_game_setting_is_named(gm_api, field, values):
    for value in values:
        assert invalid_fields(gm_api.patch("game", **{field: value})) == {field}, value


@pytest.mark.parametrize(
    ("path", "body", "fields"),
    [
        ("artifacts/spawn", {}, {"typeId", "latitude", "longitude"}),
        ("players", {}, {"name"}),
        ("players", {"name": " "}, {"name"}),
        ("artifact-types", {"name": "Moonlight"}, {"name"}),
        ("quests", {"title": "Empty", "objectives": []}, {"objectives"}),
        ("game/fast-forward", {}, {"seconds"}),
        *(("game/fast-forward", {"seconds": seconds}, {"seconds"}) for seconds in (-1, nan, 1e300)),
    ],
)
def test_other_bad_bodies(game, gm_api, path, body, fields):
    make_type(game)
    assert invalid_fields(gm_api.post(path, **body)) == fields


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b"null", b"7", b"\xff"])
def test_a_body_that_is_no_json_object(player_api, content):
    assert invalid_fields(player_api.client.generic("POST", "/api/location", content, "application/json"))


def test_lists_are_paged(gm_api):
    for name in "ABC":
        ok(gm_api.post("artifact-types", name=name))
    page = ok(gm_api.get("artifact-types?limit=1&offset=1"))
    assert ([item["name"] for item in page["items"]], page["count"]) == (["B"], 3)
    assert invalid_fields(gm_api.get("artifact-types?limit=1001&offset=-1")) == {"limit", "offset"}


def test_an_unknown_route_answers_in_the_apis_shape(player_api):
    response = player_api.post("no-such-route")
    assert (response.status_code, response.json()["error"]["code"]) == (404, "NOT_FOUND")
