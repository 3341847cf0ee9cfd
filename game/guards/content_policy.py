"""The Content-Security-Policy of what players and actors open."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from game.guards.middleware import View
from world.surfaces.pages import public_pages

GUARDED = ("/pda/", "/join/", "/crew/", "/trust/")


def content_security_policy(get_response: View) -> View:
    guarded = (*GUARDED, *(page.prefix for page in public_pages()))

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.path_info.startswith(guarded):
            response["Content-Security-Policy"] = _policy(request)
        return response

    return middleware


def _policy(request: HttpRequest) -> str:
    origin = settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
    directives = [
        "default-src 'self'",
        # Data addresses are the actor's QR code and Leaflet's blank tile.
        f"img-src 'self' data: {_tile_source(settings.TILE_URL)}".strip(),
        # Older Safari does not count the page's own socket as 'self'.
        f"connect-src 'self' {origin.replace('http', 'ws', 1)}",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
    return "; ".join(directives)


def _tile_source(template: str) -> str:
    url = urlsplit(template)
    host = url.netloc.rpartition("@")[2]
    if "}" in host:
        # A wildcard can stand only for whole labels at the front.
        host = "*." + host.rpartition("}")[2].partition(".")[2]
    return f"{url.scheme}://{host}" if url.scheme and host else host
