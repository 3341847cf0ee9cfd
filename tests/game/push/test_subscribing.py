import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.push import keys
from game.push.endpoints import allowed_origin
from game.push.models import Subscription
from tests.game.push.service import encode
from tests.support.api import invalid_fields, ok

SERVICES = ["push.example", "other.example:8443"]


@pytest.mark.parametrize(
    ("endpoint", "origin"),
    [
        ("https://push.example/send/a:b", "https://push.example"),
        ("https://EU.push.example:443/w/?token=a%2b", "https://eu.push.example"),
        ("https://other.example:8443/a", "https://other.example:8443"),
        ("https://other.example/a", None),
        ("https://push.example:8443/a", None),
        ("http://push.example/a", None),
        ("https://notpush.example/a", None),
        ("https://push.example.invalid/a", None),
        ("https://push.example@host.invalid/a", None),
        ("https://user@push.example/a", None),
        ("https://host.invalid\\.push.example/a", None),
        ("https://host.invalid#.push.example/a", None),
        ("https://push.example/a\n", None),
    ],
)
def test_only_known_services_are_allowed(endpoint, origin):
    assert allowed_origin(endpoint, SERVICES) == origin


def test_racers_get_one_private_key(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: keys.public_key(keys.private_key()), range(8)))) == 1
    assert os.name == "nt" or (tmp_path / keys.PUSH_KEY_FILE).stat().st_mode & 0o077 == 0


def test_a_bad_subscription_names_its_fields(service, player_api):
    good = service.new_browser("").to_json()
    for endpoint in (good["endpoint"].replace("https", "http"), good["endpoint"] + "a" * 2000, "\x00"):
        assert invalid_fields(player_api.post("push/subscribe", **good | {"endpoint": endpoint})) == {
            "endpoint"
        }
    for bad in ("", "ключ", encode(b"\x04" + b"\x01" * 64)):
        answer = player_api.post("push/subscribe", **good | {"keys": {"p256dh": bad, "auth": bad}})
        assert invalid_fields(answer) == {"keys.p256dh", "keys.auth"}
    assert not Subscription.objects.exists()


def test_a_player_keeps_the_latest_few(subscribe, player_api):
    endpoints = [subscribe(player_api).endpoint for _ in range(5)]
    assert set(Subscription.objects.values_list("endpoint", flat=True)) == set(endpoints[2:])


def test_an_endpoint_belongs_to_its_latest_player(phone, player_api, rival_api):
    ok(rival_api.post("push/subscribe", **phone.to_json()))
    ok(player_api.post("push/unsubscribe", endpoint=phone.endpoint))
    assert Subscription.objects.get().player == rival_api.player
    ok(rival_api.post("push/unsubscribe", endpoint=phone.endpoint))
    assert not Subscription.objects.exists()


def test_the_contact_is_the_public_address(settings, subscribe, player_api, say):
    settings.PUBLIC_URL = "https://zone.example.org"
    phone = subscribe(player_api)
    say("Hello")
    assert phone.claims["sub"] == "https://zone.example.org"
