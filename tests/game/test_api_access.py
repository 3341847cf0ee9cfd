import re
import uuid

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from game.api import api
from tests.support.api import Api, GmApi, fix_at, invalid_fields, ok, refusal
from tests.support.factories import HERE, make_quest
from world.access.roles import GAME_MASTERS_GROUP
from world.games.actions import games
from world.players import actions as players

pytestmark = pytest.mark.slow

CSRF_TOKEN = "a" * 32


def routes(*, for_gms):
    """Read from the API itself, so that a new route is checked without being listed here."""
    found = [
        (method.upper(), re.sub(r"{\w+}", "1", re.sub(r"{\w+_id}", str(uuid.uuid4()), path)))
        for path, operations in api.get_openapi_schema()["paths"].items()
        for method in operations
        if path.startswith("/api/admin/") == for_gms
    ]
    assert found
    return found


def statuses(client, *, for_gms):
    return {client.generic(method, path).status_code for method, path in routes(for_gms=for_gms)}


def browser_of(player):
    client = Client(enforce_csrf_checks=True)
    client.get(player.join_path)
    return client


def gm_browser(game):
    user = User.objects.create_user("gm", is_staff=True)
    user.groups.add(Group.objects.get_or_create(name=GAME_MASTERS_GROUP)[0])
    game.masters.add(user)
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    return client


@pytest.mark.parametrize("for_gms", [True, False])
def test_every_route_needs_credentials(db, for_gms):
    for client in (Client(), Api("wrong").client, Api("").client):
        assert statuses(client, for_gms=for_gms) == {401}


def test_no_player_reaches_a_gm_route(player, player_api):
    assert statuses(player_api.client, for_gms=True) == statuses(browser_of(player), for_gms=True) == {403}


def test_a_gms_token_does_not_play(gm_api):
    assert statuses(gm_api.client, for_gms=False) == {403}


def test_an_invited_player_gets_in_by_token_and_by_link(gm_api, client):
    invited = ok(gm_api.post("players", name="Ghost"))
    client.get(invited["joinUrl"])
    for response in (Api(invited["token"]).get("me"), client.get("/api/me")):
        expected = {"id": invited["id"], "name": "Ghost", "xp": 0}
        assert {name: ok(response)["player"][name] for name in expected} == expected


@pytest.mark.parametrize("action", [players.revoke_access, players.reissue_access, players.delete_player])
def test_ending_access_ends_token_and_session(player, player_api, action):
    browser = browser_of(player)
    action(player=player)
    assert player_api.get("me").status_code == browser.get("/api/me").status_code == 401


def test_a_revoked_gm_token_is_refused(game, gm_api):
    games.revoke_api_token(token=game.api_tokens.get())
    assert gm_api.get("game").status_code == 401


def test_a_player_reaches_nothing_of_another_game(other_game, player_api):
    artifact, quest = GmApi(other_game).spawn(), make_quest(other_game)
    snapshot = player_api.locate(HERE)
    assert (snapshot["markers"], snapshot["quests"], snapshot["signal"]) == ([], [], 0)
    assert refusal(player_api.start(artifact)) == refusal(player_api.complete(artifact)) == "NOT_AVAILABLE"
    assert player_api.accept(quest).status_code == 404


def test_a_gm_reaches_nothing_of_another_game(other_game, gm_api, new_player_api):
    artifact = GmApi(other_game).spawn(respawnEnabled=True)
    make_quest(other_game)
    new_player_api(game=other_game)
    for listing in ("artifacts", "artifact-types", "quests", "players"):
        assert ok(gm_api.get(listing)) == {"items": [], "count": 0}
    assert ok(gm_api.get("artifacts/respawn-stats"))["artifacts"] == []
    path = f"artifacts/{artifact['id']}"
    answers = [gm_api.get(path), gm_api.patch(path), gm_api.delete(path), gm_api.post(f"{path}/respawn")]
    assert {answer.status_code for answer in answers} == {404}
    assert invalid_fields(gm_api.try_spawn(typeId=artifact["typeId"])) == {"typeId"}
    objectives = [{"kind": "collect", "targetId": artifact["typeId"], "count": 1}]
    assert invalid_fields(gm_api.post("quests", title="Theirs", objectives=objectives)) == {"objectives"}


def test_a_gms_session_reaches_their_own_games_only(game, other_game):
    browser = gm_browser(game)
    assert ok(browser.get("/api/admin/game"))["slug"] == game.slug
    assert browser.get("/api/admin/game", headers={"X-Game": other_game.slug}).status_code == 403


@pytest.mark.parametrize(("sent", "status"), [("", 403), ("b" * 32, 403), (CSRF_TOKEN, 200)])
def test_a_session_needs_the_csrf_token(game, player, sent, status):
    for browser, path, body in [
        (browser_of(player), "/api/location", fix_at(HERE)),
        (gm_browser(game), "/api/admin/game/fast-forward", {"seconds": 1}),
    ]:
        browser.cookies["csrftoken"] = CSRF_TOKEN
        assert (
            browser.post(path, body, "application/json", headers={"X-CSRFToken": sent}).status_code == status
        )
