"""This module is its own URLconf: the usual one, with a trader's page and route."""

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
from world.engine.checks import check_systems
from world.surfaces.views import game_page, show

pytestmark = pytest.mark.urls(__name__)

TRADER = Role("trader", "Trader", frozenset({"trade"}), home="stall")
api = NinjaAPI(auth=GameMasterAuth(), urls_namespace="stall")
handle_errors(api)
enforce_rights(api)


@api.get("prices")
@needs("trade")
def prices(request):
    return []


@needs("trade")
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


def test_a_trader_lands_at_the_stall_and_never_sees_the_console(declare, game, live, marshal):
    declare(TRADER)
    trader = Crew(game, "trader")
    assert check_systems() == []
    assert trader.landing == trader.browser.get("/admin/").url == "/admin/stall/"
    assert ">Console<" not in trader.browser.get("/admin/stall/").content.decode()
    assert not trader.watch(live).accepted
    for page in ("/admin/stall/", "/stall/prices"):
        browsers = (trader.browser, Crew(game, "owner").browser, marshal.browser)
        assert [one.get(page).status_code for one in browsers] == [200, 200, 403]


def test_a_marshal_who_becomes_a_trader_loses_the_socket(declare, gm_api, live, marshal):
    declare(TRADER)
    socket = marshal.watch(live)
    ok(gm_api.patch(marshal.route, role="trader"))
    live.until(lambda: socket.close_code)


def test_a_role_whose_system_is_gone_may_do_nothing(declare, game):
    declare(TRADER)
    trader = Crew(game, "trader")
    declare()
    assert {trader.browser.get(page).status_code for page in ("/admin/", "/admin/stall/")} == {403}


@pytest.mark.parametrize(
    ("role", "problem"),
    [
        ("trader", "a tuple of `Role`s"),
        (replace(TRADER, name="marshal"), "another role"),
        (replace(TRADER, name="The Trader"), "lower-case word"),
        (replace(TRADER, rights="trade"), "frozenset"),
        (replace(TRADER, home="nowhere"), "home"),
        (replace(TRADER, home="admin:index"), "home"),
        (replace(TRADER, home="admin:set-up"), "home"),
    ],
)
def test_a_wrong_role_fails_the_checks(declare, role, problem):
    declare(role)
    (error,) = check_systems()
    assert problem in error.msg
