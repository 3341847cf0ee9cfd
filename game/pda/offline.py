"""What makes the PDA installable and lets it open with no network."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from django.apps import AppConfig, apps
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import get_template
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from world.engine import systems
from world.engine.things import encode
from world.models import Game
from world.surfaces.assets import with_imports
from world.surfaces.manifest import web_manifest
from world.surfaces.pda import SLOTS, Pda, gathered, parts_with, true_fields

BORROWED = ("leaflet/leaflet.js", "leaflet/leaflet.css", "world/field-map.css")


def shell_files(parts: Sequence[Pda] | None = None) -> list[str]:
    """With these of the systems' parts, or else with all."""
    roots = [Path(app.path, "static") for app in apps.get_app_configs()]
    own = sorted(
        file.relative_to(root).as_posix()
        for root in roots
        for file in (root / "pda").rglob("*")
        if file.suffix in (".js", ".css", ".svg") and file.parent.name != "worker"
    )
    modules = with_imports([*(name for name in own if name.endswith(".js")), *gathered("scripts", parts)])
    others = [*gathered("styles", parts), *gathered("files", parts)]
    return list(dict.fromkeys([*BORROWED, *own, *modules, *others]))


def _urls(parts: Sequence[Pda]) -> dict[str, list[str]]:
    return {field: [static(name) for name in gathered(field, parts)] for field in ("scripts", "styles")}


def system_urls(fields: frozenset[str] = frozenset()) -> dict[str, Any]:
    """What to load at once where these fields of the game are true, and the parts that wait for a field."""
    common = set(shell_files(parts_with(())))
    optional = [
        {
            "when": pda.when,
            **_urls([pda]),
            "files": [static(name) for name in pda.static_files() if name not in common],
        }
        for pda in systems.parts("pda")
        if pda.when
    ]
    return {**_urls(parts_with(fields)), "optional": optional}


def page_parts(game: Game | None = None) -> dict[str, Any]:
    """What the systems add to the PDA's page."""
    return _page_parts(true_fields(game) if game else frozenset())


@cache
def _page_parts(fields: frozenset[str]) -> dict[str, Any]:
    return {
        "slots": {slot: gathered(slot) for slot in SLOTS},
        "systems": system_urls(fields),
        # They run one after another, but should be fetched all at once.
        "modules": with_imports(gathered("scripts", parts_with(fields))),
    }


def _translated_apps() -> list[AppConfig]:
    """Not `world`, whose catalog is that of the GMs' scripts."""
    plugged_in = (system.app for system in systems.declared() if not system.app.name.startswith("world."))
    return list(dict.fromkeys([apps.get_app_config("game"), *plugged_in]))


def messages(request: HttpRequest) -> HttpResponseBase:
    return JavaScriptCatalog.as_view(packages=[app.name for app in _translated_apps()])(request)


@cache
def _worker_source() -> str:
    """It holds a digest of all that the PDA is made of, so a browser sees any new version as a new worker."""
    templates = ["pda/base.html", "pda/pda.html", *(name for slot in SLOTS for name in gathered(slot))]
    files = [Path(str(finders.find(name))) for name in shell_files()]
    files += [Path(get_template(name).origin.name) for name in templates]  # type: ignore[attr-defined]
    for app in _translated_apps():
        files += sorted(Path(app.path).glob("locale/*/*/djangojs.mo"))
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
    common = [static(name) for name in shell_files(parts_with(()))]
    shell = {"version": version, "files": common, "systems": system_urls()}
    source = Path(str(finders.find("pda/worker/worker.js"))).read_text("utf-8")
    return f"self.SHELL = {encode(shell)};\n{source}"


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    if "entrance" in request.GET:
        source = Path(str(finders.find("pda/worker/entrance.js"))).read_bytes()
        return HttpResponse(source, content_type="text/javascript", headers={"Service-Worker-Allowed": "/"})
    return HttpResponse(_worker_source(), content_type="text/javascript")


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    return web_manifest("Zonekeeper PDA", "PDA", reverse("pda"))
