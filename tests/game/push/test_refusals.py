import pytest
from django.test import Client

from game.push import refusals
from game.push.models import Refusal
from tests.support.admin import Admin, page_of
from tests.support.factories import make_game


def warning(admin, game):
    return admin.get(f"/admin/world/player/push-warning/{game.slug}.json")


def test_the_gm_reads_the_reason_until_a_push_gets_through(phone, game, player, say):
    admin = Admin(game)
    phone.status, phone.answer = 403, b'{"reason":"BadJwtToken"}'
    say("one")
    for text in (admin.text(page_of(player)), warning(admin, game).json()["warning"]):
        assert "127.0.0.1 refused (403 BadJwtToken)" in text and "ZONEKEEPER_PUSH_CONTACT" in text
    phone.status = 201
    say("two")
    assert "did not arrive" not in admin.text(page_of(player))
    assert warning(admin, game).json()["warning"] == ""


def test_an_ended_subscription_is_explained_but_no_warning(phone, game, player, say):
    admin, phone.status = Admin(game), 410
    say("one")
    assert "off and on again" in admin.text(page_of(player))
    assert warning(admin, game).json()["warning"] == ""


def test_a_service_out_of_reach_is_warned_of_for_an_hour(phone, game, clock, say, monkeypatch):
    admin = Admin(game)
    monkeypatch.delenv("SSL_CERT_FILE")
    say("one")
    assert "could not be reached" in warning(admin, game).json()["warning"]
    clock.shift(seconds=3601)
    assert warning(admin, game).json()["warning"] == ""


def test_a_long_answer_is_cut_and_stays_text(phone, game, player, say):
    phone.status, phone.answer = 400, b"\xff\x00 <img src=x " + phone.endpoint.encode() + b" no" * 3000
    say("one")
    reason = Refusal.objects.get().reason
    assert len(reason) == 200 and "token=" not in reason
    assert "&lt;img src=x … no no" in Admin(game).text(page_of(player))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ('{"code":401,"error":"Unauthorized","message":"Invalid token"}', "Invalid token"),
        ("<h1>Not\nfound</h1>", "Not found"),
        ("No s3cret%2Bpart, nor s3cret+part", "No …, nor …"),
        ("Bad " + "eyJ0" * 20, "Bad …"),
        ('{"reason":"\\ud800"}', ""),
    ],
)
def test_a_reason_is_one_line_without_secrets(answer, reason):
    assert refusals.reason_in(answer, "https://push.example.org/send/s3cret%2Bpart") == reason


def test_only_the_games_own_gm_is_warned(game):
    assert warning(Client(), game).status_code == 302
    assert warning(Admin(make_game("other")), game).status_code == 404
