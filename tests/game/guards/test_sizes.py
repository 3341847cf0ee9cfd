import asyncio
import http.client
import json

import pytest

from game.guards import nesting, sizes
from game.guards.asgi import with_limited_body
from game.runtime.handler import PooledHandler
from tests.support.admin import Admin
from tests.support.api import fix_at, invalid_fields, ok
from tests.support.factories import HERE
from tests.support.migrated import migrated_folder
from tests.support.server import Server
from tests.support.services import HOST, PATIENCE_SECONDS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(migrated_folder(tmp_path_factory.mktemp("sizes"))).start() as server:
        yield server


def answer_to_unfinished(server, path, headers, sent=b""):
    connection = http.client.HTTPConnection(HOST, server.port, timeout=PATIENCE_SECONDS)
    try:
        connection.request("POST", path, headers=headers)
        connection.send(sent)
        response = connection.getresponse()
        return response.status, json.load(response)["error"]["code"]
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("path", "cookie", "allowed"),
    [
        ("/api/location", "sessionid=a", sizes.SMALL_BYTES),
        ("/api/admin/areas", "", sizes.GM_API_BYTES),
        ("/admin/import/", "", sizes.SMALL_BYTES),
        ("/admin/import/", "sessionid=a", sizes.UPLOAD_BYTES),
    ],
)
def test_a_declared_size_is_refused_before_the_body_comes(server, path, cookie, allowed):
    headers = {"Cookie": cookie, "Content-Length": str(allowed + 1)}
    assert answer_to_unfinished(server, path, headers) == (413, "TOO_LARGE")


def test_a_stream_is_refused_before_it_ends(server):
    chunks = (b"400\r\n" + b" " * 1024 + b"\r\n") * (sizes.SMALL_BYTES // 1024 + 1)
    headers = {"Transfer-Encoding": "chunked"}
    assert answer_to_unfinished(server, "/api/location", headers, chunks) == (413, "TOO_LARGE")


def test_a_client_that_sends_everything_first_still_reads_the_answer(server):
    for size, status in ((sizes.SMALL_BYTES, 401), (sizes.SMALL_BYTES + 1, 413), (5_000_000, 413)):
        assert server.http.post("/api/location", content=b" " * size).status_code == status
    assert "Traceback" not in server.output


@pytest.mark.parametrize(("headers", "reads"), [([], 2), ([(b"content-length", b"9999999")], 0)])
def test_the_application_refuses_under_any_server(headers, reads):
    sent, read = [], []

    async def receive():
        read.append({"type": "http.request", "body": b" " * sizes.SMALL_BYTES, "more_body": len(read) < 5})
        return read[-1]

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "path": "/api/location", "headers": headers}
    asyncio.run(with_limited_body(PooledHandler(), scope, receive, send))
    assert ([message.get("status") for message in sent], len(read)) == ([413, None], reads)


def test_only_staff_may_send_the_admin_much(game, player, client):
    client.get(player.join_path)
    form = {"padding": "a" * sizes.SMALL_BYTES}
    assert client.post("/admin/login/", form).status_code == 413
    assert Admin(game).post("/admin/check-in/", form).status_code == 200


def test_nesting(player_api):
    extra = json.loads("[" * (nesting.MAX_DEPTH - 1) + "]" * (nesting.MAX_DEPTH - 1))
    assert ok(player_api.post("location", **fix_at(HERE), extra=extra))
    assert invalid_fields(player_api.post("location", **fix_at(HERE), extra=[extra])) == {"body"}
    bottomless = player_api.client.post("/api/location", "[" * 60_000, "application/json")
    assert invalid_fields(bottomless) == {"body"}


def test_a_wrong_method_answers_in_the_apis_shape(player_api):
    response = player_api.delete("me")
    assert (response.status_code, response["Allow"]) == (405, "GET")
    assert response.json()["error"]["code"] == "METHOD_NOT_ALLOWED"
