"""What Pebble cannot show: profiles, rate limits and long waits."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from acme import messages
from django.test import Client, RequestFactory
from django.utils import timezone

from game import certificate_state, environment
from game.console.overview import describe_health
from game.https import ordering, public
from tests.support.admin import Admin
from world.access.links import client_address


@pytest.fixture(autouse=True)
def served(monkeypatch):
    for name, value in vars(certificate_state.CertificateState()).items():
        monkeypatch.setattr(certificate_state.served, name, value)
    return certificate_state.served


@pytest.fixture
def refusing(monkeypatch):
    """The authority refuses every order with `refusing.error`."""
    authority = SimpleNamespace(tries=[], error=messages.Error.with_code("connection", detail="Timeout"))

    def order(name, account_file):
        authority.tries.append(timezone.now())
        raise authority.error

    monkeypatch.setattr(ordering, "_order", order)
    return authority


@pytest.mark.parametrize(
    ("name", "offered", "asked"),
    [
        ("192.0.2.7", {"shortlived": ""}, "shortlived"),
        ("192.0.2.7", None, None),
        ("zone.test", {"shortlived": ""}, None),
    ],
)
def test_an_address_asks_for_the_short_profile_where_it_is_offered(
    monkeypatch, tmp_path, name, offered, asked
):
    profiles = []
    acme = SimpleNamespace(
        directory=SimpleNamespace(
            meta=messages.Directory.Meta.from_json({"profiles": offered} if offered else {})
        ),
        new_order=lambda request, profile: profiles.append(profile) or SimpleNamespace(authorizations=[]),
        poll_and_finalize=lambda order: SimpleNamespace(fullchain_pem=""),
    )
    monkeypatch.setattr(ordering, "_sign_in", lambda file: (acme, ""))
    ordering.order(name, tmp_path / "account.pem")
    assert profiles == [asked]


def test_neither_restarts_nor_renewals_fail_five_times_in_an_hour(clock, refusing):
    running = public.PublicCertificate("zone.test")
    for _minute in range(180):
        running.renew_if_due()
        public.PublicCertificate("zone.test").renew_if_due()
        clock.shift(minutes=1)
    tries = refusing.tries
    assert len(tries) > 8
    assert min(later - earlier for earlier, later in zip(tries, tries[4:], strict=False)) >= timedelta(
        hours=1
    )


def test_a_rate_limit_is_waited_out(clock, refusing, served):
    until = timezone.now() + timedelta(hours=30)
    refusing.error = messages.Error.with_code(
        "rateLimited", detail=f"retry after {until:%Y-%m-%d %H:%M:%S} UTC"
    )
    for _hour in range(30):
        public.PublicCertificate("zone.test").renew_if_due()
        clock.shift(hours=1)
    assert len(refusing.tries) == 1 and "rate limit for zone.test is reached: wait until" in served.problem
    public.PublicCertificate("zone.test").renew_if_due()
    assert len(refusing.tries) == 2


def test_a_certificate_that_is_stuck_and_ends_before_the_event_is_warned_of(game, served):
    admin = Admin(game)

    def warnings():
        page = admin.text("/admin/connection/")
        healthz = Client().get("/healthz").json()["warnings"]
        return describe_health(game)["certificateEndsTooSoon"], bool(healthz), "ends before the event" in page

    game.ends_at = timezone.now() + timedelta(days=9)
    game.save()
    served.kind, served.ends_at = "public", timezone.now() + timedelta(days=5)
    assert warnings() == (False, False, False)
    served.problem = "The authority does not answer."
    assert warnings() == (True, True, True)
    served.ends_at += timedelta(days=5)
    assert warnings() == (False, False, False)


@pytest.mark.parametrize(
    ("peer", "trusted", "is_believed"),
    [
        ("127.0.0.1", "", True),
        ("192.168.1.9", "", False),
        ("10.0.0.5", "10.0.0.0/24, ::1", True),
        ("10.0.1.5", "10.0.0.0/24", False),
    ],
)
def test_only_a_trusted_proxy_says_who_is_asking(monkeypatch, settings, peer, trusted, is_believed):
    monkeypatch.setenv("ZONEKEEPER_TRUSTED_PROXIES", trusted)
    settings.PUBLIC_URL, settings.TRUSTED_PROXIES = "https://zone.test", environment.trusted_proxies()
    request = RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR="192.0.2.7")
    assert client_address(request) == ("192.0.2.7" if is_believed else peer)
