"""One request, sent to two processes at once and again after both are killed."""

import re

import pytest

from tests.stack.test_races import at_once
from tests.support.admin import form_values
from tests.support.migrated import migrated_database, migrated_folder
from tests.support.server import SPOT, Server, fix_at


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_one_effect_across_processes_and_a_kill(request, tmp_path, database):
    env = {"DJANGO_SETTINGS_MODULE": "tests.stack.slow_settings"}
    if database == "postgresql":
        env["DATABASE_URL"] = migrated_database(request.getfixturevalue("postgres"))
    with Server(migrated_folder(tmp_path), env).start() as first, first.sibling().start_daphne() as second:
        gm = first.new_game()
        player, point = gm.new_player(), gm.spawn_point()
        browser = first.new_client()
        browser.get("/admin/login/")
        account = {"username": "gm", "password": re.search(r"Password: (\w+)", first.output)[1]}
        browser.post("/admin/login/", data=account | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        page = browser.get("/admin/artifacts/artifact/add/").text
        form = form_values(page) | {"type": gm.artifact_type()["id"], **SPOT}

        def send_all(server):
            def post(caller, route, body):
                headers = caller.headers | {"Idempotency-Key": "the same"}
                return server.http.post(caller.prefix + route, json=body, headers=headers)

            answers = [
                post(player, "npcs/attack", {"markerId": point["markerId"], **fix_at(point)}),
                post(gm, "players", {"name": "Ghost"}),
                browser.post(f"{server.url}/admin/artifacts/artifact/add/", data=form),
            ]
            assert [one.status_code for one in answers] == [200, 201, 302]
            return tuple((one.status_code, one.text, one.headers.get("Location")) for one in answers)

        (answers,) = set(at_once(send_all, [first, second] * 3))
        first.kill()
        second.kill()
        assert send_all(first.start_daphne()) == answers
        browser.close()
        assert (gm.get("players")["count"], gm.get("artifacts")["count"]) == (2, 1)
        assert player.get("me")["player"]["xp"] == 7
