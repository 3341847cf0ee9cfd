from dataclasses import replace

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from game.guards import logins

TRIES = logins.BY_NAME_AND_ADDRESS.misses


def sign_in(name="gm", password="right", address="192.168.1.7"):
    return Client().post("/admin/login/", {"username": name, "password": password}, REMOTE_ADDR=address)


@pytest.fixture(autouse=True)
def _accounts(db, clock):
    for name in ("gm", "colleague"):
        User.objects.create_user(name, password="right", is_staff=True)


@pytest.fixture
def locked_out():
    assert {sign_in(password="wrong").status_code for _ in range(TRIES)} == {200}
    return sign_in()


def test_right_passwords_are_not_counted():
    assert {sign_in().status_code for _ in range(TRIES + 1)} == {302}


def test_only_that_name_at_that_address_is_locked_out(locked_out):
    assert locked_out.status_code == sign_in(" ｇｍ ").status_code == 429
    assert sign_in("colleague").status_code == sign_in(address="192.168.1.8").status_code == 302


def test_waiting_is_a_way_out(locked_out, clock):
    clock.shift(seconds=int(locked_out["Retry-After"]))
    assert sign_in().status_code == 302


def test_so_is_the_command_that_the_page_names(locked_out):
    assert "zonekeeper unlocklogins" in locked_out.text
    call_command("unlocklogins")
    assert sign_in().status_code == 302


def test_one_address_cannot_try_name_after_name(monkeypatch):
    monkeypatch.setattr(logins, "BY_ADDRESS", replace(logins.BY_ADDRESS, misses=3))
    assert [sign_in(name).status_code for name in ("a", "b\x00", "c" * 500, "d")] == [200, 200, 200, 429]
