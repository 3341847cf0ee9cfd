"""Read from the URLconf, so that a new route is either covered by a rule here or fails."""

import re

import pytest
from django.urls import resolve, reverse

from alerts.system import ALERTS
from game.api import api
from game.asgi import SOCKETS
from spawns.models import SpawnPoint
from tags.models import Tag
from tests.game.guards.conftest import PERSONAL, SECRET
from tests.game.guards.walking import CALLERS, Route, Walk, routes
from world.access.roles import LOOK, MARSHAL, OBSERVER, OWN, RUN, Role, right_of
from world.invitations.models import Invitation
from world.sessions.known_roles import all_roles

pytestmark = pytest.mark.slow

# The same for everybody. The links among them carry their own key.
PUBLIC = {
    "": 302,
    "join/": 200,
    "join/<str:token>/": 302,
    "crew/": 200,
    "reached/": 200,
    "crew/manifest.webmanifest": 200,
    "actor/<str:token>/": 200,
    "actor/<str:token>/life": 200,
    # A session or a token is no tracker's key.
    "track/osmand": 401,
    "track/osmand/": 401,
    "track/owntracks": 401,
    "track/owntracks/": 401,
    # No version has this name. tests/game/pda/test_bundle.py asks for the one that does.
    "pda/code/<str:version>/<path:name>": 404,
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
    # An account is asked before it is signed out.
    "crew/<str:token>/": (302, 302, 200, 200),
    # A player of the game goes on to their PDA.
    "invite/<str:token>/": (200, 302, 200, 200),
    "admin/login/": (200, 200, 302, 302),
}


@pytest.fixture
def walk(game, other_game, player, gm_api, furnished, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    for one in (game, other_game):
        (tmp_path / str(one.pk)).mkdir()
        (tmp_path / str(one.pk) / "map.kml").write_text(SECRET)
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
            assert PERSONAL not in str(socket.messages)


# Stands for any role that a system adds, with none of the usual rights.
STRANGER = Role("stranger", "Stranger", frozenset({"haggle"}))
ROLES = pytest.mark.parametrize("role", [*all_roles(), STRANGER], ids=lambda role: role.name)
# Beyond reading, all that each may do. A new `needs` on a write must be owned up to here.
OBSERVERS_WRITES = {"POST crew/position", "DELETE crew/position"}
MARSHALS_WRITES = OBSERVERS_WRITES | {
    "DELETE artifacts/*/report",
    "DELETE invitations/*",
    "DELETE pins/*",
    "DELETE players/*/inventory/*",
    "DELETE reveals/*",
    "PATCH artifacts/*",
    "PATCH players/*",
    "PATCH spawn-points/*",
    "PATCH traders/*",
    "POST traders/*/restock",
    "POST alerts/*/close",
    "POST alerts/*/take",
    "POST artifacts/*/redraw",
    "POST artifacts/*/release",
    "POST artifacts/*/respawn",
    "POST badges/identify",
    "POST control-points/*/owner",
    "POST disputes/*/dismiss",
    "POST disputes/*/move",
    "POST emissions/*/start",
    "POST game/emergency",
    "POST game/all-clear",
    "POST game/pause",
    "POST game/resume",
    "POST invitations",
    "POST join-requests/*/approve",
    "POST join-requests/*/decline",
    "POST messages",
    "POST phases/*/end",
    "POST phases/*/start",
    "POST players",
    "POST players/*/inventory",
    "POST players/*/money",
    "POST players/*/quests/*/confirm",
    "POST players/*/kill",
    "POST players/*/revive",
    "POST players/*/presence",
    "POST roll-call/ask",
    "POST push/subscribe",
    "POST push/unsubscribe",
    "POST reveals",
    "POST spared/clear",
    "POST spared/decide",
    "POST spawn-points/*/kill",
    "POST spawn-points/*/respawn",
    "POST teams/*/points",
    "POST timed-messages/*/send",
}


@pytest.fixture
def as_role(walk, role, monkeypatch):
    monkeypatch.setitem(vars(ALERTS), "roles", (STRANGER,))
    walk.enlist(role)
    return lambda *request, **how: walk.ask(role.name, *request, **how)


def gm_operations():
    """Each as its method, its path under /api/admin/ and its right."""
    for router in api._get_bound_routers():
        for path, view in router.path_operations.items() if router.prefix.startswith("admin") else ():
            for operation in view.operations:
                yield from ((method, path, right_of(operation.view_func)) for method in operation.methods)


def keys_of(walk):
    """What lets someone in, or claims a prize."""
    holders = [*walk.game.players.all(), *walk.game.crew.all()]
    codes = [key for one in holders for key in (one.token, one.join_code)]
    return [
        *codes,
        Invitation.objects.get().token,
        SpawnPoint.objects.get().token,
        *(tag.code for tag in Tag.objects.all()),
    ]


@pytest.mark.parametrize(("role", "writes"), [(OBSERVER, OBSERVERS_WRITES), (MARSHAL, MARSHALS_WRITES)])
def test_what_each_role_may_change(role, writes):
    allowed = {
        f"{method} {re.sub(r'{.*?}', '*', path)}"
        for method, path, right in gm_operations()
        if method != "GET" and role.may(right)
    }
    assert allowed == writes


@ROLES
def test_every_gm_route_as_every_role(walk, role, as_role):
    operations, keys = list(gm_operations()), keys_of(walk)
    documented = api.get_openapi_schema()["paths"]
    assert len(operations) == sum(
        len(documented[path]) for path in documented if path.startswith("/api/admin/")
    )
    for method, path, right in operations:
        address = walk.address(Route("api/admin/" + path.replace("{", "<").replace("}", ">"), None))
        # An owner's token is the GM's, which has walked already.
        for by_token in (False,) if role.may(OWN) else (False, True):
            response = as_role(method, address, by_token=by_token)
            expected = (200, 201, 204, 409, 422) if role.may(right) else (403,)
            assert response.status_code in expected, (method, address, by_token)
            assert role.may(RUN) or not any(key.encode() in response.content for key in keys), address


@ROLES
def test_every_page_as_every_role(walk, role, as_role):
    keys, opened = keys_of(walk), set()
    for route in routes():
        if not route.pattern.startswith("admin/") or route.name == "login":
            continue
        address = walk.address(route)
        right = LOOK if route.name == "index" else right_of(resolve(address).func)
        response = as_role("GET", address)
        if route.name == "index" and role.home != "admin:index":
            assert response.url == reverse(role.home)
        elif not role.may(right):
            assert response.status_code == 403, address
            # What the strongest of the limited roles cannot post, the others cannot either.
            assert role is not MARSHAL or as_role("POST", address).status_code == 403, address
        elif role.may(OWN):
            # A card is for one game, and has no password.
            is_barred = route.name in ("world_game_add", "password_change", "password_change_done")
            is_barred |= bool(route.name) and address.startswith("/admin/auth/")
            if is_barred or str(route.name).endswith(("_changelist", "_change")):
                assert response.status_code == (403 if is_barred else 200), address
            assert response.status_code < 500 and "/login/" not in response.get("Location", ""), address
        else:
            opened.add(route.name)
            assert response.status_code == (405 if route.name == "logout" else 200), address
        if role.may(OWN):
            continue
        page = response.getvalue().decode(errors="replace")
        assert role.may(RUN) or not any(key in page for key in keys), address
        for link in set(re.findall(r'<a [^>]*href="(/admin/[^"?#]+)', page)) - {"/admin/"}:
            assert role.may(right_of(resolve(link).func)), f"{address} offers {link}"
    looks = {"index", "scoreboard", "projector", "results", "scores-csv", "calls", "calls-csv"}
    runs = {
        "check-in",
        "cards",
        "desk",
        "player-card",
        "attempts",
        "push-warning",
        "connection",
        "invitations",
        "invitation-poster",
        "roll-call",
    }
    if role.name == "trader":
        assert opened == {"logout", "jsi18n", "counter"}
    if role in (OBSERVER, MARSHAL):
        assert opened == {"logout", "jsi18n"} | looks | (runs if role is MARSHAL else set())


@ROLES
def test_every_socket_and_file_as_every_role(walk, role, as_role, live, other_game):
    cookie = "; ".join(f"{name}={kept.value}" for name, kept in walk.browsers[role.name].cookies.items())
    by_card = {"cookie": cookie, "origin": "http://testserver"}
    for path in SOCKETS:
        assert not live.open(f"game={other_game.slug}", path, **by_card).accepted
        for headers in (by_card, {"authorization": f"Bearer {walk.tokens[role.name]}"}):
            socket = live.open(f"game={walk.game.slug}&player={walk.player.pk}", path, **headers)
            assert socket.accepted == (path == "/ws/console/" and role.may(LOOK))
            if socket.accepted:
                live.until(lambda socket=socket: socket.messages)
                assert not any(key in str(socket.messages) for key in (*keys_of(walk), PERSONAL))
    for by_token in (False, True):
        # Every player of the game sees its pictures and its map, so every role does.
        assert as_role("GET", f"/uploads/{walk.game.pk}/map.kml", by_token=by_token).status_code == 200
        assert as_role("GET", f"/uploads/{other_game.pk}/map.kml", by_token=by_token).status_code == 404
        assert as_role("GET", "/api/me", by_token=by_token).status_code == (403 if by_token else 401)
    assert as_role("GET", f"/admin/?_game={other_game.slug}").status_code == 404
