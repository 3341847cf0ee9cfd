"""How phones reach this server, and a way for a GM to prove it."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from game.certificate_state import served
from world.access import links, network
from world.access.roles import RUN, needs
from world.models import Game
from world.surfaces.views import game_page, show


@needs(RUN)
@game_page
def connection_page(request: HttpRequest, game: Game) -> HttpResponse:
    address = links.public_url(request, "/")
    host = urlsplit(address).hostname or ""
    number = network.parse(host)
    return show(
        request,
        "console/connection.html",
        _("Connection"),
        address=address,
        is_secure=address.startswith("https:"),
        is_on_wifi=network.is_local(number) if number else host.endswith(".local") or "." not in host,
        certificate=served,
        ends_too_soon=served.ends_too_soon(game.ends_at),
        link=links.link_with_qr(request, reverse("reached")),
    )


@require_safe
@never_cache
def reached(request: HttpRequest) -> HttpResponse:
    """For anyone: it tells nothing but that it was reached."""
    return render(
        request, "pda/reached.html", {"is_secure": links.public_url(request, "/").startswith("https:")}
    )
