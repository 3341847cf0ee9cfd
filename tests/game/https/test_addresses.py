import pytest
from django.core.exceptions import ImproperlyConfigured

from game import environment
from world.access.links import client_address, public_url

PUBLIC = "https://zone.example.org"


@pytest.mark.parametrize(
    ("public", "listening", "opened", "expected"),
    [
        ("", "0.0.0.0", "localhost:8000", "http://192.168.1.20:8000"),
        ("", "0.0.0.0", "127.0.0.1", "http://192.168.1.20"),
        ("", "0.0.0.0", "laptop.local:8000", "http://laptop.local:8000"),
        ("", "127.0.0.1", "localhost:8000", "http://localhost:8000"),
        (PUBLIC, "0.0.0.0", "localhost:8000", PUBLIC),
    ],
)
def test_links_name_an_address_that_phones_reach(rf, settings, public, listening, opened, expected):
    settings.PUBLIC_URL, settings.LISTEN_HOST = public, listening
    assert public_url(rf.get("/", HTTP_HOST=opened), "/pda/#a=1") == f"{expected}/pda/#a=1"


@pytest.mark.parametrize(
    ("public", "peer", "forwarded", "expected"),
    [
        (PUBLIC, "127.0.0.1", "10.1.1.1, 198.51.100.2", "198.51.100.2"),
        (PUBLIC, "::ffff:127.0.0.1", "198.51.100.2", "198.51.100.2"),
        (PUBLIC, "127.0.0.1", "rubbish", "127.0.0.1"),
        (PUBLIC, "203.0.113.7", "198.51.100.2", "203.0.113.7"),
        ("", "127.0.0.1", "198.51.100.2", "127.0.0.1"),
    ],
)
def test_only_our_proxy_may_name_the_client(rf, settings, public, peer, forwarded, expected):
    settings.PUBLIC_URL = public
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [("", ""), ("HTTPS://Zone.Example.org:443/", PUBLIC), ("http://[::1]:81", "http://[::1]:81")],
)
def test_the_public_url_is_spelled_as_an_origin(monkeypatch, given, expected):
    monkeypatch.setenv("ZONEKEEPER_PUBLIC_URL", given)
    assert environment.public_url() == expected


@pytest.mark.parametrize(
    "given",
    ["zone.example.org", "ftp://a", "https://", "https://a/b", "https://a:x", "https://u@a", "https://*.a"],
)
def test_a_bad_public_url_is_refused(monkeypatch, given):
    monkeypatch.setenv("ZONEKEEPER_PUBLIC_URL", given)
    with pytest.raises(ImproperlyConfigured, match="must be like"):
        environment.public_url()
