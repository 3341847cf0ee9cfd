import pytest


def policy(response):
    return dict(directive.split(" ", 1) for directive in response["Content-Security-Policy"].split("; "))


@pytest.mark.parametrize(
    "path", ["/pda/", "/pda/worker.js", "/join/", "/join/a/", "/crew/a/", "/actor/a/", "/trust/"]
)
def test_players_pages_load_from_their_own_origin(db, client, path):
    found = policy(client.get(path))
    assert (found["default-src"], found["connect-src"]) == ("'self'", "'self' ws://testserver")
    assert "script-src" not in found


@pytest.mark.parametrize(
    ("tiles", "source"),
    [
        ("", ""),
        ("/tiles/{z}/{x}/{y}.png", ""),
        ("https://tiles.test/{z}/{x}/{y}.png?key=a", " https://tiles.test"),
        ("https://{s}.tiles.test/{z}/{x}/{y}.png", " https://*.tiles.test"),
        ("http://name:word@map{s}.tiles.test:81/{z}/{x}/{y}", " http://*.tiles.test:81"),
    ],
)
def test_images_may_come_from_the_tile_host(client, settings, tiles, source):
    settings.TILE_URL = tiles
    assert policy(client.get("/pda/worker.js"))["img-src"] == f"'self' data:{source}"


def test_behind_a_proxy_the_socket_is_at_the_public_address(client, settings):
    settings.PUBLIC_URL = "https://zone.test"
    assert policy(client.get("/pda/worker.js"))["connect-src"] == "'self' wss://zone.test"
