"""Read from the URLconf, so that a new route is either covered by a rule here or fails."""

import re
from typing import NamedTuple

import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from game.api import api
from game.asgi import SOCKETS
from spawns.models import Repair, SpawnPoint
from tests.game.guards.conftest import SECRET
from tests.support.admin import Admin
from tests.support.api import GmApi

CALLERS = ("nobody", "player", "other GM", "GM")
# The same for everybody. The links among them carry their own key.
PUBLIC = {
    "": 302,
    "join/": 200,
    "join/<str:token>/": 302,
    "actor/<str:token>/": 200,
    "actor/<str:token>/life": 200,
    "pda/worker.js": 200,
    "pda/manifest.webmanifest": 200,
    "pda/messages.js": 200,
    # Only with a local authority.
    "trust/": 404,
    "trust/zonekeeper.crt": 404,
    "api/openapi.json": 200,
    "api/docs": 200,
    "api/": 404,
    "^api/": 404,
}
# In the order of CALLERS.
BY_CALLER = {
    "pda/": (401, 200, 401, 401),
    "uploads/<int:game_id>/<str:name>": (404, 200, 404, 200),
    # No map has this name. tests/world/test_base_map.py asks for one that does.
    "maps/<int:game_id>/<path:name>": (404, 404, 404, 404),
    "admin/login/": (200, 200, 302, 302),
}
PATTERN_EXAMPLES = {"^api/": "/api/nothing", "admin/(?P<url>.*)$": "/admin/nothing"}


class Route(NamedTuple):
    pattern: str
    name: str | None


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield Route(prefix + str(entry.pattern), entry.name)


class Walk:
    def __init__(self, game, other_game, player, gm_api, ids):
        self.game, self.player, self.ids = game, player, ids
        # One for all, since each new client loads the middleware again.
        self.client = Client()
        self.gm, self.other_gm, phone = Admin(game), Admin(other_game, name="barman"), Client()
        phone.get(player.join_path)
        self.browsers = dict(zip(CALLERS, (Client(), phone, self.other_gm, self.gm), strict=True))
        tokens = ("wrong", player.token, GmApi(other_game).token, gm_api.token)
        self.tokens = dict(zip(CALLERS, tokens, strict=True))

    def address(self, route):
        if route.pattern in PATTERN_EXAMPLES:
            return PATTERN_EXAMPLES[route.pattern]
        if route.name == "app_list":
            return "/admin/world/"
        values = self.ids | {"game_id": self.game.pk, "ticket": "1", "name": "map.kml"}
        values["token"] = (SpawnPoint.objects.get() if "actor" in route.pattern else self.player).token
        if route.name == "view_on_site":
            kind = ContentType.objects.get_for_model(self.player)
            values |= {"content_type_id": kind.pk, "object_id": self.player.pk}
        elif re.search("object_id|<id>/password", route.pattern):
            values["object_id"] = values["id"] = self.row(route).pk
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values[found[1]]), route.pattern)

    def row(self, route):
        _admin, app, name, *_rest = route.pattern.split("/")
        model = ContentType.objects.get(app_label=app, model=name).model_class()
        rows = model._default_manager.order_by("pk")
        if model is Repair:
            rows = rows.filter(kind__in=Repair.KINDS)
        return (rows.filter(game=self.game) if hasattr(model, "game") else rows)[0]

    def ask(self, caller, method, address, by_token=False):
        """Undone afterwards, so that every request finds the same game and the same session."""
        client, headers = self.client, {"Authorization": f"Bearer {self.tokens[caller]}"} if by_token else {}
        client.cookies.clear()
        if not by_token:
            client.cookies.load({name: kept.value for name, kept in self.browsers[caller].cookies.items()})
        kind = "application/json" if address.startswith("/api/") else "application/x-www-form-urlencoded"
        with transaction.atomic():
            body = "" if method == "GET" else self.body(address)
            response = client.generic(method, address, body, kind, headers=headers)
            transaction.set_rollback(True)
        if caller == "other GM" and not address.startswith(("/actor/", "/join/")):
            assert SECRET.encode() not in response.getvalue(), address
        return response

    def body(self, address):
        """Valid where a route has an id, so that it is the id that gets refused."""
        if not address.startswith("/api/"):
            return "post=yes"
        if "/schedules/" in address:
            return '{"name": "Night", "ranges": [{"start": "22:00", "end": "23:00", "delayMinutes": 5}]}'
        return f'{{"itemId": "{self.ids["item_id"]}"}}' if address.endswith("/inventory") else "{}"

    def statuses(self, method, address, by_token=False):
        return tuple(self.ask(caller, method, address, by_token).status_code for caller in CALLERS)

    def check_admin(self, route, address):
        for method in ("GET", "POST") if route.name else ("GET",):
            for caller, by_token in (("nobody", False), ("player", False), ("GM", True)):
                response = self.ask(caller, method, address, by_token)
                assert response.status_code == 302, (caller, address)
                assert response.url.startswith("/admin/login/") or route.name == "logout", (caller, address)
            assert self.ask("other GM", method, f"{address}?_game={self.game.slug}").status_code == 404
            theirs = self.ask("other GM", method, address)
            if "object_id" in route.pattern and route.name and theirs.status_code not in (403, 404):
                # The admin's way of saying that there is no such row.
                assert (theirs.status_code, theirs.get("Location")) == (302, "/admin/"), address
        ours = self.ask("GM", "GET", address)
        if address.startswith("/admin/auth/") and route.name:
            assert ours.status_code == 403, address
        elif route.name and route.name.endswith(("_changelist", "_change")):
            assert ours.status_code == 200, address
        else:
            assert ours.status_code < 500 and "/login/" not in ours.get("Location", ""), address

    def check_api(self, route, address, method):
        for by_token in (False, True):
            nobody, player, other_gm, gm = self.statuses(method, address, by_token)
            served = (200, 201, 204, 409, 422)
            if address.startswith("/api/admin/"):
                assert (nobody, player) == (401, 403) and gm in served, (method, address, gm)
                assert other_gm in ((404,) if "<" in route.pattern else served), (method, address)
            else:
                refused = 403 if by_token else 401
                assert (nobody, other_gm, gm) == (401, refused, refused), (method, address)
                assert player in served, (method, address, player)


@pytest.fixture
def walk(game, other_game, player, gm_api, furnished, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    (tmp_path / str(game.pk)).mkdir()
    (tmp_path / str(game.pk) / "map.kml").write_text(SECRET)
    return Walk(game, other_game, player, gm_api, furnished)


def test_every_route_as_every_caller(walk):
    operations, walked = api.get_openapi_schema()["paths"], set()
    for route in routes():
        address = walk.address(route)
        documented = "/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route.pattern)
        if route.pattern == "healthz":
            # Public too, but no timers run in this process, which it reports after a while.
            assert set(walk.statuses("GET", address)) <= {200, 503}
        elif route.pattern in PUBLIC:
            assert set(walk.statuses("GET", address)) == {PUBLIC[route.pattern]}, address
        elif route.pattern in BY_CALLER:
            assert walk.statuses("GET", address) == BY_CALLER[route.pattern], address
        elif route.pattern.startswith("admin/"):
            walk.check_admin(route, address)
        elif documented not in walked:
            assert documented in operations, f"Say here who may use {route.pattern}"
            walked.add(documented)
            for method in operations[documented]:
                walk.check_api(route, address, method.upper())
    assert walked == set(operations)


@pytest.mark.parametrize("path", SOCKETS)
def test_every_socket_as_every_caller(walk, live, path):
    owner = {"/ws/pda/": "player", "/ws/console/": "GM"}[path]
    query = f"game={walk.game.slug}&player={walk.player.pk}"
    for caller in CALLERS:
        cookie = "; ".join(f"{name}={kept.value}" for name, kept in walk.browsers[caller].cookies.items())
        assert not live.open(query, path, cookie=cookie, origin="http://elsewhere.test").accepted
        assert live.open(query, path, cookie=cookie, origin="http://testserver").accepted == (caller == owner)
        socket = live.open(query, path, authorization=f"Bearer {walk.tokens[caller]}")
        # A token names its game, so the other GM's opens their own console.
        assert socket.accepted == (caller in (owner, f"other {owner}"))
        if socket.accepted:
            live.until(lambda socket=socket: socket.messages)
            assert (SECRET in str(socket.messages)) == (caller == owner)
