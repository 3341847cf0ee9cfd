"""This module is its own URLconf: the usual one, with a barman's page and route."""

from dataclasses import replace

import pytest
from django.contrib import admin
from django.urls import path
from ninja import NinjaAPI

import game.urls
from alerts.system import ALERTS
from tests.support.api import ok
from tests.support.crew import Crew
from world.access.roles import Role, needs
from world.api.auth import GameMasterAuth
from world.api.errors import handle_errors
from world.api.rights import enforce_rights
from world.checks.declarations import check_systems
from world.surfaces.views import game_page, show

pytestmark = pytest.mark.urls(__name__)

BARMAN = Role("barman", "Barman", frozenset({"pour"}), home="stall")
api = NinjaAPI(auth=GameMasterAuth(), urls_namespace="stall")
handle_errors(api)
enforce_rights(api)


@api.get("prices")
@needs("pour")
def prices(request):
    return []


@needs("pour")
def stall(request, game):
    return show(request, "console/page.html", "The stall")


urlpatterns = [
    path("admin/stall/", admin.site.admin_view(game_page(stall)), name="stall"),
    path("stall/", api.urls),
    *game.urls.urlpatterns,
]


@pytest.fixture
def declare(monkeypatch):
    return lambda *roles: monkeypatch.setitem(vars(ALERTS), "roles", roles)


def test_a_barman_lands_at_the_stall_and_never_sees_the_console(declare, game, live, marshal):
    declare(BARMAN)
    barman = Crew(game, "barman")
    assert check_systems() == []
    assert barman.landing == barman.browser.get("/admin/").url == "/admin/stall/"
    assert ">Console<" not in barman.browser.get("/admin/stall/").content.decode()
    assert not barman.watch(live).accepted
    for page in ("/admin/stall/", "/stall/prices"):
        browsers = (barman.browser, Crew(game, "owner").browser, marshal.browser)
        assert [one.get(page).status_code for one in browsers] == [200, 200, 403]


def test_a_marshal_who_becomes_a_barman_loses_the_socket(declare, gm_api, live, marshal):
    declare(BARMAN)
    socket = marshal.watch(live)
    ok(gm_api.patch(marshal.route, role="barman"))
    live.until(lambda: socket.close_code)


def test_a_role_whose_system_is_gone_may_do_nothing(declare, game):
    declare(BARMAN)
    barman = Crew(game, "barman")
    declare()
    assert {barman.browser.get(page).status_code for page in ("/admin/", "/admin/stall/")} == {403}


@pytest.mark.parametrize(
    ("role", "problem"),
    [
        ("barman", "a tuple of `Role`s"),
        (replace(BARMAN, name="marshal"), "another role"),
        (replace(BARMAN, name="The Barman"), "lower-case word"),
        (replace(BARMAN, rights="pour"), "frozenset"),
        (replace(BARMAN, home="nowhere"), "home"),
        (replace(BARMAN, home="admin:index"), "home"),
        (replace(BARMAN, home="admin:set-up"), "home"),
    ],
)
def test_a_wrong_role_fails_the_checks(declare, role, problem):
    declare(role)
    (error,) = check_systems()
    assert problem in error.msg
