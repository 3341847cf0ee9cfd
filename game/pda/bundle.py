"""All that the PDA is made of, under one address that names its version, so a phone asks for each file once.

A process makes it when the first phone asks. Built-in scripts are linked; a plug-in's are left as they are.
"""

import gzip
import hashlib
import posixpath
import re
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import brotli
from django.apps import AppConfig, apps
from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import get_template
from django.templatetags.static import static
from django.urls import reverse

from game.pda.linking import link
from world.engine import systems
from world.surfaces.assets import source_of, with_imports
from world.surfaces.pda import SLOTS, Pda, gathered, parts_with, pda_parts

APP, STYLESHEET = "pda/app.js", "pda/all.css"
# The page names these too.
BESIDE = ("leaflet/leaflet.js", "pda/boot.js", "pda/icon.svg")
STYLES_BEFORE_SYSTEMS = (
    *("pda/base.css", "leaflet/leaflet.css", "world/field-map.css", "pda/layout.css", "pda/map.css"),
    *("pda/lists.css", "pda/pocket.css", "pda/scan/scan.css", "pda/views/scoreboard.css"),
)
LAST_STYLE = "pda/night.css"

LATER_IMPORT = re.compile(r"""\bimport\(\s*["'](\.\.?/[^"']+\.js)["']""")
CSS_URL = re.compile(r"(?<=url\()[\w.][\w./-]*(?=\))")
CSS_FILLING = re.compile(r"/\*.*?\*/\s*|(?<=[{};,])\s*\n\s*|(?<=[{;]) | (?=[{}])", re.S)

_making = threading.Lock()


def translated_apps() -> list[AppConfig]:
    """Not `world`, whose catalog is that of the GMs' scripts."""
    plugged_in = (system.app for system in systems.declared() if not system.app.name.startswith("world."))
    return list(dict.fromkeys([apps.get_app_config("game"), *plugged_in]))


def _is_built_in(name: str) -> bool:
    ours = {"game", "world", *settings.BUILT_IN_SYSTEMS}
    file = Path(str(finders.find(name)))
    return any(file.is_relative_to(app.path) for app in apps.get_app_configs() if app.name in ours)


def _beside(name: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))


def _style(name: str) -> str:
    return CSS_FILLING.sub("", CSS_URL.sub(lambda url: static(_beside(name, url[0])), source_of(name)))


def _plug_in_script(name: str) -> str:
    """An import by its static address would get a second instance of the module."""
    to_root = posixpath.relpath("/", posixpath.dirname(f"/{name}"))
    absolute = rf"""(\b(?:from|import)\s*\(?\s*["']){re.escape(static(""))}"""
    return re.sub(absolute, rf"\g<1>{to_root}/", source_of(name))


class Bundle:
    def __init__(self) -> None:
        common = parts_with(())
        scripts = [name for name in gathered("scripts") if _is_built_in(name)]
        styles = [name for name in gathered("styles", common) if _is_built_in(name)]
        inside = [name for name in gathered("scripts", common) if name in scripts]
        # These have no file of their own to load.
        self._inside = {*inside, *styles}
        # By their static names.
        self.files = link(source_of, APP, ["pda/toolkit.js", *inside], scripts)
        self.files[STYLESHEET] = "".join(map(_style, [*STYLES_BEFORE_SYSTEMS, *styles, LAST_STYLE]))
        self.files |= {name: source_of(name) for name in (*BESIDE, *gathered("styles"))}
        # This also reads the plug-ins' scripts into `files`.
        self.stored_by([APP, *gathered("scripts")])
        self.version = self._digest()
        self.root = reverse("pda-code", args=[self.version, "-"]).removesuffix("-")
        self._packed: dict[tuple[str, str], bytes] = {}
        self._packing = {name: threading.Lock() for name in self.files}

    def _digest(self) -> str:
        templates = ["pda/base.html", "pda/pda.html", *(name for slot in SLOTS for name in gathered(slot))]
        paths = [Path(get_template(name).origin.name) for name in templates]  # type: ignore[attr-defined]
        paths += [Path(str(finders.find(name))) for name in ("pda/worker/worker.js", *gathered("files"))]
        for app in translated_apps():
            paths += sorted(Path(app.path).glob("locale/*/*/djangojs.mo"))
        declared = [(pda.when, pda.scripts, pda.styles) for pda in pda_parts()]
        made = repr([sorted(self.files.items()), declared]).encode()
        return hashlib.sha256(b"".join([made, *map(Path.read_bytes, paths)])).hexdigest()[:16]

    def _script(self, name: str) -> str:
        if name not in self.files and finders.find(name):
            self.files[name] = _plug_in_script(name)
        return self.files.get(name, "")

    def loaded_by(self, scripts: Iterable[str]) -> list[str]:
        """The files that a browser fetches to run these."""
        return with_imports((name for name in scripts if name not in self._inside), self._script)

    def stored_by(self, scripts: Iterable[str]) -> list[str]:
        """Those, and what they may load later."""
        names = self.loaded_by(scripts)
        for name in names:
            later = [_beside(name, target) for target in LATER_IMPORT.findall(self._script(name))]
            names += [one for one in with_imports(later, self._script) if one not in names]
        return [name for name in names if name in self.files]

    def styles_of(self, parts: Iterable[Pda]) -> list[str]:
        return [name for name in gathered("styles", parts) if name not in self._inside]

    def urls(self, names: Iterable[str]) -> list[str]:
        return [self.root + name for name in names]

    def content(self, name: str, encoding: str) -> bytes:
        """Packed once, and so as tightly as can be."""
        with self._packing[name]:
            if (name, encoding) not in self._packed:
                pack = {"br": brotli.compress, "gzip": gzip.compress}.get(encoding, bytes)
                self._packed[name, encoding] = pack(self.files[name].encode())
        return self._packed[name, encoding]


_made = cache(Bundle)


def bundle() -> Bundle:
    with _making:
        return _made()
