"""Serves the PDA's code, and what makes it installable and lets it open with no network."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from game.pda.bundle import APP, BESIDE, STYLESHEET, bundle, translated_apps
from world.engine.things import encode
from world.models import Game
from world.surfaces.assets import source_of
from world.surfaces.manifest import web_manifest
from world.surfaces.pda import SLOTS, Pda, gathered, parts_with, pda_parts, true_fields

FOR_EVER = "max-age=31536000, immutable"
# Not from `mimetypes`, which on Windows reads what any program has written into the registry.
SCRIPT, KINDS = "text/javascript", {"css": "text/css; charset=utf-8", "svg": "image/svg+xml"}


def _to_load(parts: Sequence[Pda]) -> dict[str, list[str]]:
    return {"scripts": gathered("scripts", parts), "styles": bundle().urls(bundle().styles_of(parts))}


def _to_store(parts: Sequence[Pda]) -> list[str]:
    names = [*bundle().stored_by(gathered("scripts", parts)), *bundle().styles_of(parts)]
    return [*bundle().urls(names), *map(static, gathered("files", parts))]


@cache
def _common_files() -> list[str]:
    own = bundle().urls([*bundle().stored_by([APP]), STYLESHEET, *BESIDE])
    return list(dict.fromkeys([*own, *_to_store(parts_with(()))]))


@cache
def _optional_parts() -> list[dict[str, Any]]:
    """Those that wait for a field of the game."""
    return [
        {
            "when": pda.when,
            **_to_load([pda]),
            "files": [url for url in _to_store([pda]) if url not in _common_files()],
        }
        for pda in pda_parts()
        if pda.when
    ]


def page_parts(game: Game | None = None) -> dict[str, Any]:
    """What the systems add to the PDA's page."""
    return _page_parts(true_fields(game) if game else frozenset())


@cache
def _page_parts(fields: frozenset[str]) -> dict[str, Any]:
    parts, root = parts_with(fields), bundle().root
    return {
        "root": root,
        "slots": {slot: gathered(slot) for slot in SLOTS},
        "systems": {"root": root, **_to_load(parts), "optional": _optional_parts()},
        # They run one after another, but should be fetched all at once.
        "modules": bundle().urls(bundle().loaded_by([APP, *gathered("scripts", parts)])),
    }


@require_safe
def code(request: HttpRequest, version: str, name: str) -> HttpResponse:
    if version != bundle().version:
        raise Http404
    if name not in bundle().files:
        return _undeclared(name)
    offered = re.findall(r"\w+", request.headers.get("Accept-Encoding", ""))
    encoding = next((one for one in ("br", "gzip") if one in offered), "")
    headers = {"Cache-Control": FOR_EVER, "Vary": "Accept-Encoding"}
    if encoding:
        headers["Content-Encoding"] = encoding
    kind = KINDS.get(name.rpartition(".")[2], SCRIPT)
    return HttpResponse(bundle().content(name, encoding), content_type=kind, headers=headers)


def _undeclared(name: str) -> HttpResponse:
    """What a plug-in asks for beside its own files. A module must stay here, to share the others."""
    if ".." in name or not finders.find(name):
        raise Http404
    if not name.endswith(".js"):
        return redirect(static(name))
    return HttpResponse(source_of(name), content_type=SCRIPT)


def messages(request: HttpRequest) -> HttpResponseBase:
    return JavaScriptCatalog.as_view(packages=[app.name for app in translated_apps()])(request)


@cache
def _worker_source() -> str:
    """It names the version, so a browser sees any new version as a new worker."""
    shell = {
        "version": bundle().version,
        "root": bundle().root,
        "files": _common_files(),
        "optional": [part["files"] for part in _optional_parts()],
    }
    return f"self.SHELL = {encode(shell)};\n{source_of('pda/worker/worker.js')}"


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    if "entrance" in request.GET:
        source = source_of("pda/worker/entrance.js")
        return HttpResponse(source, content_type=SCRIPT, headers={"Service-Worker-Allowed": "/"})
    return HttpResponse(_worker_source(), content_type=SCRIPT)


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    return web_manifest("Zonekeeper PDA", "PDA", reverse("pda"))
