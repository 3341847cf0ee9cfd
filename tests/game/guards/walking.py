"""Finds the routes, makes an address for each, and asks it as any caller."""

import re
from typing import NamedTuple

from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from spawns.models import Repair, SpawnPoint
from tests.game.guards.conftest import PERSONAL, SECRET
from tests.support.admin import Admin
from tests.support.api import GmApi
from tests.support.crew import Crew
from world.games.actions.games import create_api_token
from world.invitations.models import Invitation
from world.models import CrewMember

CALLERS = ("nobody", "player", "other GM", "GM")
# All that may hold a player's details, and then only for these callers. Never a POST, whose answer is stored.
WITH_DETAILS = r"GET /api/admin/(players|alerts|roll-call)|(GET|PATCH) /api/admin/players/[^/]+"
TRUSTED = ("GM", "owner", "marshal")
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

    def enlist(self, role):
        """Makes the role a caller: by a card in its browser, and by a token from `createtoken`."""
        self.browsers[role.name] = Crew(self.game, role.name).browser
        self.tokens[role.name] = create_api_token(game=self.game, role=role.name)

    def address(self, route):
        if route.pattern in PATTERN_EXAMPLES:
            return PATTERN_EXAMPLES[route.pattern]
        if route.name == "app_list":
            return "/admin/world/"
        values = self.ids | {"game_id": self.game.pk, "ticket": "1", "version": "1", "name": "map.kml"}
        holders = {
            "actor": SpawnPoint.objects.get(),
            "invite": Invitation.objects.get(),
            "crew": CrewMember.objects.get(pk=self.ids["member_id"]),
        }
        values["token"] = holders.get(route.pattern.partition("/")[0], self.player).token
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
        if response.streaming:
            response.streaming_content = [content := response.getvalue()]
        else:
            content = response.content
        is_due = caller in TRUSTED and re.fullmatch(WITH_DETAILS, f"{method} {address}")
        assert (PERSONAL.encode() in content) == bool(is_due), (caller, method, address)
        if caller == "other GM" and not address.startswith(("/actor/", "/join/", "/crew/", "/invite/")):
            assert SECRET.encode() not in response.getvalue(), address
        return response

    def body(self, address):
        """Valid where a route has an id, so that it is the id that gets refused."""
        if not address.startswith("/api/"):
            return "post=yes"
        if address.endswith(("/money", "/points")):
            return '{"amount": 5, "reason": "Bonus"}'
        if address.endswith("/owner"):
            return '{"teamId": null}'
        if address.endswith("/presence"):
            return '{"state": "left"}'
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
