"""What makes the PDA installable and lets it open with no network."""

import hashlib
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import get_template
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from world.engine.things import encode

BORROWED = (
    *("leaflet/leaflet.js", "leaflet/leaflet.css", "collectibles/plan.js", "collectibles/plan.css"),
    *("world/clock.js", "world/dialog.js", "world/dom.js", "world/live-socket.js"),
    *("world/field-map.js", "world/field-map.css", "world/picture-layer.js"),
)


def shell_files() -> list[str]:
    own = (settings.PACKAGE_DIR / "static" / "pda").iterdir()
    return [*BORROWED, *sorted(f"pda/{file.name}" for file in own if file.suffix in (".js", ".css", ".svg"))]


@cache
def _worker_source() -> str:
    """It holds a digest of all that the PDA is made of, so a browser sees any new version as a new worker."""
    files = [Path(str(finders.find(name))) for name in shell_files()]
    files += [Path(get_template(f"pda/{name}.html").origin.name) for name in ("base", "pda")]  # type: ignore[attr-defined]
    files += sorted((settings.PACKAGE_DIR / "locale").glob("*/*/djangojs.mo"))
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
    shell = {"version": version, "files": [static(name) for name in shell_files()]}
    return f"self.SHELL = {encode(shell)};\n{Path(str(finders.find('pda/worker/worker.js'))).read_text()}"


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_worker_source(), content_type="text/javascript")


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {
            "src": static(f"pda/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    content = {
        "name": "Zonekeeper PDA",
        "short_name": "PDA",
        "start_url": reverse("pda"),
        # The page for typing a card's code is outside /pda/, and must stay inside the installed app.
        "scope": "/",
        "display": "standalone",
        "background_color": "#000000",
        "theme_color": "#000000",
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")
