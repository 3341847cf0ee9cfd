import pytest
from django.utils import timezone

from game.push import tokens
from game.push.models import Token

NOBODY = "mailto:zonekeeper@example.com"
LOCAL = [
    "192.168.1.5:8000",
    "[fd00::1]",
    "localhost",
    "laptop",
    "laptop.local",
    "pc.fritz.box",
    "a.home.arpa",
]


@pytest.mark.parametrize(
    ("given", "public_url", "contact"),
    [
        *(("", f"https://{host}", NOBODY) for host in LOCAL),
        ("", "", NOBODY),
        ("", "https://zone.example.org:8443", "https://zone.example.org"),
        ("mailto:gm@example.org", "https://zone.example.org", "mailto:gm@example.org"),
        ("gm@example.org", "", "mailto:gm@example.org"),
    ],
)
def test_the_contact_is_never_a_local_address(settings, given, public_url, contact):
    settings.PUSH_CONTACT, settings.PUBLIC_URL = given, public_url
    assert tokens.contact() == contact


def test_one_token_serves_a_service_for_hours(phone, subscribe, rival_api, clock, say):
    rival = subscribe(rival_api)
    say("one")
    clock.shift(seconds=5 * 3600)
    say("two")
    assert len(phone.tokens + rival.tokens) == 4 and len({*phone.tokens, *rival.tokens}) == 1
    assert phone.tokens[0] in Token.objects.get().header
    clock.shift(seconds=2 * 3600)
    say("three")
    assert phone.tokens[2] != phone.tokens[0] and Token.objects.count() == 1
    assert phone.claims["exp"] > timezone.now().timestamp() + 3600


def test_a_new_contact_is_used_at_once(phone, settings, say):
    say("one")
    settings.PUSH_CONTACT = "mailto:gm@example.org"
    say("two")
    assert phone.claims["sub"] == "mailto:gm@example.org"
