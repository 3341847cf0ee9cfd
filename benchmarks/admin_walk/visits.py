"""Everything that a GM can ask for, found from the routes. What destroys comes last."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

from django.contrib import admin
from django.test import RequestFactory
from django.utils import timezone

from artifacts.models import Artifact
from benchmarks.admin_walk.bodies import bodies
from benchmarks.admin_walk.old_game import places
from benchmarks.config_load import config
from game.api import api
from game.files import formats
from game.files.places.planning_choices import Choices
from tests.game.guards.walking import routes
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import GmApi
from tests.support.areas import box
from tests.support.factories import make_game
from world.engine import timers
from world.files.text import File
from world.models import Game, Player
from world.players.actions import last_check_in

PAGE_ROWS = 1000
# What the questions of the list actions are answered with.
ANSWERS = {"sure": "1", "apply": "1", "preset": "slow", "respawn_seconds": "77", "xp": "7", "team": "-"}


class Visit(NamedTuple):
    name: str
    run: Callable[[], Any]
    only_shows: bool = False


def status(response: Any) -> int:
    for _chunk in response if response.streaming else ():
        pass
    return response.status_code


class Tour:
    def __init__(self, game: Game, ids: dict[str, Any]) -> None:
        self.game, self.ids = game, ids
        self.browser, self.api = Admin(game, raise_request_exception=False), GmApi(game)
        self.browser.get("/admin/")
        self.pages = {
            model: page for model, page in admin.site._registry.items() if model._meta.app_label != "auth"
        }

    def __iter__(self) -> Iterator[Visit]:
        yield from self._own_pages()
        yield from self._model_pages()
        yield from self._routes("get")
        yield from self._copies()
        yield from self._list_actions()
        yield from self._routes("post", "patch", "put")
        yield from self._whole_field()
        yield from self._imports()
        yield from self._routes("delete")
        yield from self._deletions()

    def _get(self, address: str, name: str = "") -> Visit:
        return Visit(f"GET {name or address}", lambda: status(self.browser.get(address)), only_shows=True)

    def _post(self, name: str, address: str, only_shows: bool = False, /, **form: Any) -> Visit:
        form["_game"] = self.game.slug
        return Visit(name, lambda: status(self.browser.post(address, form)), only_shows)

    def _rows(self, model: Any) -> Any:
        request: Any = RequestFactory().get("/")
        request.user, request.game = self.browser.user, self.game
        return self.pages[model].get_queryset(request).order_by()

    def _own_pages(self) -> Iterator[Visit]:
        for route in routes():
            if route.pattern.startswith("admin/") and not re.search("<|auth/|log(in|out)", route.pattern):
                yield self._get(f"/{route.pattern}")
        yield self._get(f"/admin/check-in/cards/{self.ids['player_id']}/", "a player's card")
        yield self._get("/admin/world/event/?q=Player+7")
        yield self._get("/admin/world/event/?kind=artifact.picked_up")
        for name in formats.export_names():
            yield self._get(f"/admin/export/{name}")

    def _model_pages(self) -> Iterator[Visit]:
        for model in self.pages:
            for row in self._rows(model)[:1]:
                for page in ("change", "history", "delete"):
                    yield self._get(f"{list_of(model)}{row.pk}/{page}/", f"{list_of(model)}ID/{page}/")
                form = self.browser.open_form(page_of(row))
                yield self._post(f"save {list_of(model)}ID/", page_of(row), **form)

    def _routes(self, *methods: str) -> Iterator[Visit]:
        known = bodies(self.ids)
        for path, operations in api.get_openapi_schema()["paths"].items():
            for method in (one.upper() for one in operations if one in methods):
                if (route := path.removeprefix("/api/admin/")) != path:
                    body = None if method in ("GET", "DELETE") else known.get(route, {})
                    ask = partial(self.api.request, method, route.format(**self.ids), body)
                    yield Visit(f"{method} {path}", lambda ask=ask: status(ask()), method == "GET")

    def _selection(self, model: Any, action: str) -> dict[str, Any]:
        rows = self._rows(model)[: PAGE_ROWS if action == "edit_selected" else 10_000]
        return {"action": action, "_selected_action": list(rows.values_list("pk", flat=True))}

    def _list_actions(self) -> Iterator[Visit]:
        for model, page in self.pages.items():
            for action in (getattr(one, "__name__", one) for one in page.actions):
                chosen = self._selection(model, action)
                yield self._post(f"{action} {list_of(model)}", list_of(model), **chosen, **ANSWERS)
        yield self._post("respawn all", "/admin/spawns/spawnpoint/respawn-all/")

    def _copies(self) -> Iterator[Visit]:
        def import_whole_game(dry_run: bool) -> str:
            file, empty = File("game.zip", formats.export(self.game, "game.zip")), make_game(f"e-{dry_run}")
            formats.import_files(empty, [file], by="", dry_run=dry_run)
            return "done"

        yield self._post("clone", "/admin/afterwards/", clone="1", name="Next")
        self.browser.user.games.set([self.game])
        yield Visit("preview a whole game", partial(import_whole_game, True))
        yield Visit("import a whole game", partial(import_whole_game, False))

    def _whole_field(self) -> Iterator[Visit]:
        """What reaches every artifact, with the sweep that follows it."""

        def ask(method: str, route: str, **body: Any) -> int:
            answer = status(self.api.request(method, route, body))
            timers.sweep_game(self.game.pk)
            return answer

        phase = self.api.post("phases", name="All").json()["id"]
        ask("POST", "game/reopen")
        ask("POST", "game/resume")
        ask("POST", f"phases/{phase}/start")
        later = (timezone.now() + timedelta(days=10)).isoformat()
        yield Visit("whole field: a later end", partial(ask, "PATCH", "game", endsAt=later))
        yield Visit("whole field: an emission", partial(ask, "POST", "emissions", warningSeconds=0))
        Artifact.objects.filter(game=self.game).update(phase=phase)
        yield Visit("whole field: its phase ends", partial(ask, "POST", f"phases/{phase}/end"))
        no_go = {"kind": "no-go", "geometry": box(6000, 6000, 6100, 6100)}
        yield Visit("whole field: a no-go area", partial(ask, "POST", "areas", **no_go))
        yield Visit("whole field: its phase starts", partial(ask, "POST", f"phases/{phase}/start"))

    def _imports(self) -> Iterator[Visit]:
        def load(file: File, role: str = "") -> str:
            formats.import_files(self.game, [file], Choices(role), by="")
            return "done"

        def check_in() -> int:
            names = BytesIO("\n".join(f"Latecomer {number}" for number in range(5000)).encode())
            page = self.browser.post("/admin/check-in/", {"file": names}).text
            form = dict(re.findall(r'name="(ticket|reading|add)" value="([^"]*)"', page))
            return status(self.browser.post("/admin/check-in/", form))

        rooms = File("rooms.toml", config(10_000, evolving=False).encode())
        yield Visit("import 10,000 artifacts", partial(load, places(10_000, "Spark"), "artifacts"))
        yield Visit("import 10,000 NPC points", partial(load, places(10_000, "Boar"), "npcs"))
        yield Visit("import a config file of 10,000 spawns", partial(load, rooms))
        yield Visit("check in 5,000", check_in)
        if last := last_check_in(self.game):
            yield self._post("undo the check-in", "/admin/check-in/", undo=last.number)

    def _deletions(self) -> Iterator[Visit]:
        others = [model for model in reversed(self.pages) if model not in (Game, Player, Artifact)]
        for model in (Player, Artifact, *others):
            address, chosen = list_of(model), self._selection(model, "delete_selected")
            if model is Player:
                # Half of them, which leaves the erasing and the game's deletion something to do.
                del chosen["_selected_action"][::2]
            yield self._post(f"confirm deleting {address}", address, True, **chosen)
            yield self._post(f"delete {address}", address, **chosen, post="yes")
        yield self._post("erase positions", "/admin/afterwards/", erase="1", sure="1")
        yield self._post("delete the game", f"{list_of(Game)}{self.game.pk}/delete/", post="yes")
